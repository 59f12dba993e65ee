"""The layer of an application that some code belongs to, by the names that teams give to things."""

from ruleward.model.code import Layer, code_language
from ruleward.readers.code.words import words_of

_NAMES: dict[Layer, str] = {
    "transport": "dto request response payload serializer viewmodel schema",
    "mapper": "mapper mapping converter assembler transformer presenter",
    "controller": "controller handler resource resolver router route endpoint viewset api servlet mutation",
    "view": "view component page screen widget ui template frontend",
    "fixture": "fixture seed seeder conftest testdata",
    "repository": "repository repo dao",
    "service": "service usecase application interactor",
    "domain": "domain model entity policy rule aggregate",
}
_LAYERS = {
    word + plural: layer for layer, words in _NAMES.items() for word in words.split() for plural in ("", "s")
}
_LAYERS |= {"repositories": "repository", "entities": "domain", "policies": "domain"}
# A class that ends in one of these is as often something else: a CommandHandler, a domain Resource.
_BY_PATH_ONLY = frozenset({"handler", "resource", "api", "model", "application", "template", "page", "route"})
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
    head = source[:300].decode(errors="replace")
    if last in _LAYERS and last not in _BY_PATH_ONLY:
        layer = _LAYERS[last]
    elif head.startswith(("@", "[")) and any(sign in head for sign in _ROUTES):
        layer = "controller"
    else:
        layer = "view" if path.lower().endswith((".tsx", ".jsx")) else _by_path(path)
    # What Django and Flask call a view answers a request.
    return "controller" if layer == "view" and language == "python" else layer


def _by_path(path: str) -> Layer:
    *folders, name = path.rpartition(".")[0].split("/")
    last = words_of(name)[-1:]
    by_folder = [word for folder in reversed(folders) for word in (folder.lower().rpartition(".")[2],)]
    if last in (("handler",), ("resource",)) and {"application", "domain", "commands"} & set(by_folder):
        return "service"
    # A whole project is often named `api`, so only the nearest folder counts for that.
    named = [word for at, word in enumerate([*last, *by_folder]) if word != "api" or at < 2]
    return next((_LAYERS[word] for word in named if word in _LAYERS), "domain")
