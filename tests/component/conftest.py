import pytest
import spacy


@pytest.fixture(scope="session")
def tagging():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("fnexpand")
    return nlp


@pytest.fixture(scope="session")
def answers():
    """Everything that the component has said about a Doc."""
    names = ["lu", "status", "frame", "confidence", "anomaly_score", "candidates", "offsets"]
    names += ["vector"]
    return lambda doc, key="fnexpand": [
        (span.text, span.label_, *(span._.get(f"fn_{name}") for name in names))
        for span in doc.spans[key]
    ]
