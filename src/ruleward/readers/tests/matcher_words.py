"""The vocabulary of assertion libraries."""

from ruleward.model.tests import Relation
from ruleward.model.words import table

# Followed by the assertion's name: `assert.equal(a, b)`. Some are also called themselves.
NAMESPACES = table(
    """assert Assert Assertions ClassicAssert CollectionAssert StringAssert require Require Should expect
    softly"""
)
# Take the subject, and are followed by matchers.
OPENERS = table(
    """expect Expect Ω assertThat That assert_that assertThatCode expectThat verify Verify assertSoftly
    expectTypeOf is_expected"""
)
# Take the code that must raise, or announce that what follows will.
EXPECTING = table(
    """raises throws expectException expectExceptionMessage expectExceptionCode expectThrows
    doesNotThrow"""
)
# Follow their subject.
POSTFIX = table("andExpect andExpectAll expectStatus statusCode Received DidNotReceive expects shouldReceive")
# A function named so, that is handed a result, is taken for an assertion that is defined in another file.
CHECKING = table("check ensure then confirm compare snapshot approve test")
# A Go helper that is handed the test may fail it, unless it only prepares.
PREPARING = table("setup set new init create seed insert start reset load")
# Browser queries that throw when nothing matches.
QUERIES = ("getBy", "getAllBy", "findBy", "findAllBy", "waitForURL", "waitForSelector")
NOT_ASSERTIONS = table(
    """assertions hasAssertions any anything objectContaining arrayContaining stringContaining stringMatching
    closeTo extend assertAll Multiple New resolve"""
)
SELVES = table("self this $this static cls Assertions Assert Mockito pytest t chai g softly")
# Take a matcher as their argument.
CONNECTORS = table(
    "to not_to to_not To ToNot NotTo should should_not Should ShouldNot shouldNot is not Not andExpect"
)
ASIDES = table("as describedAs withFailMessage because Because withContext andDo andReturn then Which Within")

FILLERS = table(
    """assert refute should must wont expect to be been is are has have had a an that does do with it and deep
    strict strictly exactly async than by classic eventually of deeply f"""
)
NEGATIONS = table("not no never refute wont doesnt didnt")
RAISING = table("raises raise throws throw thrown panics panic fails rejects exception")


def _each(relation: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), relation)


# Keyed by a matcher's words, joined, without fillers and negations.
RELATIONS = {
    **_each("equal", "equal equals eq eql equalto same equivalent equalvalues matchobject value"),
    **_each("equal", "almostequal close indelta equalcomparing dictequal listequal attributes matches json"),
    **_each("true", "true"),
    **_each("truthy", "truthy ok"),
    **_each("null", "null nil none undefined"),
    **_each("empty", "empty"),
    **_each("length", "length len size count"),
    **_each("contains", "contain contains containing include includes in match regex substring"),
    **_each("contains", "containequal stringcontainsstring message messagecontaining"),
    **_each(
        "compare", "greater less greaterequal lessequal greaterorequal lessorequal above below least most"
    ),
    **_each("type", "instance instanceof type kind"),
    **_each("error", "error err occurred"),
    **_each("errorIs", "erroras errorcontains equalerror matcherror"),
    **_each("raises", "illegalargumentexception illegalstateexception"),
}
INVERTED = {
    "false": "true",
    "falsy": "truthy",
    "falsey": "truthy",
    "defined": "null",
    "exist": "null",
    "ne": "equal",
    "succeed": "error",
    "nothingraised": "raises",
}
STATUS_MATCHERS = table("http_status status status_code response response_status_code_same")
AS_RELATION: dict[str, Relation] = {
    "equal": "equal",
    "type": "equal",
    "null": "null",
    "empty": "empty",
    "contains": "contains",
    "compare": "compare",
    "raises": "raises",
}
