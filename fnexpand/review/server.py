"""The review page's server, which answers only its own page on this machine."""

import logging
import mimetypes
import secrets
from importlib.resources import files

from flask import Flask, Response, abort, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from fnexpand.elements.examples import ExampleLabeller
from fnexpand.errors import FnexpandError
from fnexpand.files import StrPath
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.proposals.gathering.keyness import is_by_keyness
from fnexpand.proposals.storage.store import Store
from fnexpand.records import NO_DEFINITION
from fnexpand.review.actions import Actions
from fnexpand.review.catalogue import catalogue_of
from fnexpand.review.elements.view import Elements
from fnexpand.review.history import ConflictError
from fnexpand.review.session import Session

_HOSTS = ("127.0.0.1", "localhost")
_MAX_REQUEST_BYTES = 1 << 23
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def listen(app: Flask, port: int = 0) -> BaseWSGIServer:
    """Bind the loopback address, on any free port if none is given."""
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    # Browsers run modules only of this type, and Windows' registry may name another.
    mimetypes.add_type("text/javascript", ".js")
    return make_server(_HOSTS[0], port, app, threaded=True)


def create_app(
    path: StrPath,
    lexicon: Lexicon | None = None,
    reviewer: str = "",
    *,
    elements: bool = False,
    labeller: ExampleLabeller | None = None,
) -> Flask:
    """The application for one proposal file. A fault in the file is raised here and now.

    With `elements`, sentences are labelled even if the file has no labels.
    """
    store = Store(path, lexicon)
    labeller = labeller or ExampleLabeller(store.lexicon)
    session = Session(store, Elements(store.frames, labeller, wanted=elements))
    catalogue, actions = catalogue_of(store.lexicon), Actions(store.frames, reviewer)
    briefs = list(catalogue.briefs.values())
    by_keyness = is_by_keyness(store.load().proposals)
    app = Flask(__name__)
    token = _guard(app)

    @app.get("/")
    def page() -> str:
        return render_template(
            "review.html",
            name=store.path.name,
            reviewer=reviewer,
            token=token,
            run=session.run,
            undefined=NO_DEFINITION,
            by_keyness=by_keyness,
            relation_types=store.lexicon.release.relation_types,
        )

    @app.get("/theme.css")
    def theme() -> Response:
        shared = files("fnexpand.report") / "templates" / "theme.css"
        return Response(shared.read_bytes(), mimetype="text/css")

    @app.get("/api/frames")
    def frames() -> ResponseReturnValue:
        return briefs

    @app.get("/api/frame")
    def frame() -> ResponseReturnValue:
        return catalogue.in_full(request.args["name"])

    @app.get("/api/elements")
    def elements_of_frame() -> ResponseReturnValue:
        return list(session.elements(request.args["name"]))

    @app.get("/api/file")
    def listing() -> ResponseReturnValue:
        return session.listing(request.args.get("have", ""))

    @app.get("/api/proposal")
    def proposal() -> ResponseReturnValue:
        return session.proposal(request.args["id"])

    @app.get("/api/labels")
    def labels() -> ResponseReturnValue:
        return session.labels(request.args["id"], request.args.get("frame", ""))

    @app.get("/api/draft")
    def draft() -> ResponseReturnValue:
        return session.draft(request.args["id"])

    @app.post(f"/api/<any({', '.join(Actions.NAMES)}):action>")
    def edit(action: str) -> ResponseReturnValue:
        return session.apply(lambda file: getattr(actions, action)(file, request.form))

    @app.post("/api/undo")
    def undo() -> ResponseReturnValue:
        return session.undo(request.form["revision"])

    @app.errorhandler(FnexpandError)
    def repairable(error: FnexpandError) -> ResponseReturnValue:
        return {"error": str(error)}, 409 if isinstance(error, ConflictError) else 400

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> ResponseReturnValue:
        return {"error": error.description}, error.code or 500

    return app


def _guard(app: Flask) -> str:
    """Keep other web pages out, and give the token that the page must send with each request."""
    token = secrets.token_urlsafe()
    app.config["MAX_CONTENT_LENGTH"] = app.config["MAX_FORM_MEMORY_SIZE"] = _MAX_REQUEST_BYTES

    @app.before_request
    def check() -> None:
        # A site that points its own name at 127.0.0.1 would pass every other check.
        if request.host.partition(":")[0] not in _HOSTS:
            abort(403, "Open this page at 127.0.0.1 or localhost.")
        if request.origin not in (None, f"http://{request.host}"):
            abort(403, "Only the review page may use this server.")
        sent = request.headers.get("X-Token", "").encode()
        if request.path.startswith("/api/") and not secrets.compare_digest(sent, token.encode()):
            abort(403, "This page is from an earlier run of fnexpand review. Reload it.")

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return token
