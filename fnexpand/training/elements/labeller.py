"""Training a labeller from a release."""

import shutil
from dataclasses import asdict, replace

from fnexpand.elements.decoding import Confidence
from fnexpand.elements.labeller import Labeller, Question
from fnexpand.elements.model import LabellerModel, from_bytes, to_bytes
from fnexpand.elements.roles import Roles
from fnexpand.elements.words import WordEncoder
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.training.elements.fitting import calibrate, fit, schedule
from fnexpand.training.elements.lessons import Course
from fnexpand.training.elements.recipe import ElementsRecipe, choose
from fnexpand.training.elements.sentences import read_sentences
from fnexpand.training.fitting import checkpoint


def train_labeller(lexicon: Lexicon, recipe: ElementsRecipe, device: str = "cpu") -> LabellerModel:
    encode = WordEncoder(device)
    encode.encoder.spec.fetch()
    lessons, aside = choose(lexicon.release, recipe)
    folder = checkpoint([(a.lu, a.example, a.example.elements) for a in lessons], recipe, device)
    folder.mkdir(parents=True, exist_ok=True)
    texts = list(dict.fromkeys(a.example.text for a in (*lessons, *aside)))
    sentences = read_sentences(texts, folder, encode)
    roles = Roles(lexicon)
    frames = {name: some for name in lexicon.frame_names if (some := roles.of(name))}
    course = Course(lessons, sentences, frames, encode.encoder)
    network = fit(course, schedule(course, recipe.epochs), folder / "network.pt", device)
    # The confidence is fitted to the weights as they are stored.
    exact = LabellerModel(asdict(recipe), course.inputs, network, Confidence((), 0, 0))
    model = from_bytes(to_bytes(exact))
    examples = [annotation.example for annotation in aside]
    questions = [Question(sentences.parses[e.text][0], e.offsets, e.frame or "") for e in examples]
    guessed = Labeller(lexicon, model, device=device).guess(questions)
    shutil.rmtree(folder, ignore_errors=True)
    return replace(model, confidence=calibrate(guessed, [e.elements for e in examples]))
