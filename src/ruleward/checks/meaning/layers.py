"""The layer of an application that some code belongs to, by the names that teams give to things."""

from ruleward.model.code import Layer, code_language
from ruleward.readers.code.words import words_of

_NAMES: dict[Layer, str] = {
    "transport": "dto request response payload serializer viewmodel schema",
    "mapper": "mapper mapping converter assembler transformer presenter",
    "controller": "controller handler resource resolver router route endpoint viewset api servlet mutation",
    "view": "view component page screen widget ui frontend wwwroot webapp www",
    "fixture": "fixture seed seeder conftest testdata",
    "repository": "repository repo dao",
    "service": "service usecase application interactor",
    "domain": "domain model entity policy rule aggregate",
}
_LAYERS = {
    word + plural: layer for layer, words in _NAMES.items() for word in words.split() for plural in ("", "s")
}
_LAYERS |= {"repositories": "repository", "entities": "domain", "policies": "domain"}
# These say something as a whole name. At the end of one, as in LeaveApplication or CommandHandler, they do not.
_WHOLE_NAMES = frozenset({"handler", "api", "model", "application", "page", "route", "resolver"})
_MESSAGES = frozenset({"request", "response"})
_ROUTES = (
    "@app.",
    "@router.",
    "@api_view",
    "@bp.",
    "Mapping(",
    "Mapping\n",
    "[Http",
    "@Get(",
    "@Post(",
    "@Put(",
)


def layer_of(path: str, symbol: str = "", source: bytes = b"") -> Layer:
    """The class's name decides first, then a route's decorator, then the file's name and its folders."""
    language = code_language(path)
    if language == "sql":
        return "sql"
    owner = words_of(symbol.partition(".")[0]) if symbol[:1].isupper() and not symbol.isupper() else ()
    last = "viewmodel" if owner[-2:] == ("view", "model") else owner[-1] if owner else ""
    placed, head = _by_path(path), source[:300].decode(errors="replace")
    # Among the entities, a RefundRequest is one of them.
    if last in _LAYERS and last not in _WHOLE_NAMES and not (last in _MESSAGES and placed == "domain"):
        layer = _LAYERS[last]
    elif head.startswith(("@", "[")) and any(sign in head for sign in _ROUTES):
        layer = "controller"
    else:
        layer = "view" if path.lower().endswith((".tsx", ".jsx")) else placed or "domain"
    if layer != "view" or language in ("javascript", "typescript", "tsx"):
        return layer
    # On a server, what is called a view answers a request, and a page or a component is a thing like any other.
    return "controller" if {"view", "views"} & {*words_of(path), last} else "domain"


def _by_path(path: str) -> Layer | None:
    *folders, name = path.rpartition(".")[0].split("/")
    words = words_of(name)
    telling = len(words) == 1 or (
        not name[:1].isupper() and words[-1:] in (("handler",), ("route",), ("resolver",))
    )
    last = [word for word in words[-1:] if telling or word not in _WHOLE_NAMES]
    above = [folder.lower().rpartition(".")[2] for folder in reversed(folders) if folder != "resources"]
    # A whole project is often named `api`, and so is a Java package of interfaces.
    named = [
        *last,
        *(word for at, word in enumerate(above) if word != "api" or not (at or name[:1].isupper())),
    ]
    return next((_LAYERS[word] for word in named if word in _LAYERS), None)
