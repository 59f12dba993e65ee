"""The words by which a test is matched with a rule. Tables of stems are compared with stems."""

from ruleward.model.outcomes import ACCEPTING, REJECTING
from ruleward.model.words import stem, table


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


GRAMMAR = table(
    """a an the its it their his her this that these those any each every all of in on at to for from by with
    when whenever if where which whose who than then is are was were be been being has have had do does would
    will must shall should may can as or s there new given type kind long"""
)
AUXILIARIES = table("be is are get gets always automatically immediately also able to")
SYSTEMS = table("system application app service api server platform backend endpoint software product we")
# A test's name may hold these and say nothing about the situation that it sets up.
TITLE_NOISE = stems(
    """test tests spec case cases should rule return respond response status code http error reason correct
    expected proper right give get use with request raise throw fail reject refuse deny check verify"""
)

REFUSING_VERBS = (REJECTING | table("decline")) - table("error errors failure failures exception")
ANSWERING_VERBS = stems("return respond reply answer show display report result give yield")
ADMITTING_VERBS = stems("accept allow permit approve process let grant authorize authorise")
# With a limit, these state a constraint on their subject.
HOLDING_VERBS = stems("have has contain exceed go fall drop hold stay remain include require equal")
# Forbidding these asks for success, or for a call that succeeds and quietly leaves something out.
OBSTACLE_VERBS = stems("require need crash break interrupt affect delay restrict limit stop interfere hang")
QUIET_VERBS = stems(
    """send log notify show display charge store retry include apply emit email expose return appear count
    trigger call write record cache earn award receive"""
)
SIDE_EFFECTS = stems("send sent log notify email emit record publish audit")
TIMING = stems("after before within once")
# Names under which a test may hold a refusal, or the state that one leaves alone.
OUTCOMES = stems("outcome decision verdict status state reason code message balance limit too over")
# A sentence with one of these has more to it than its limit.
EXCEPTIONS = table("unless except excluding without but until provided otherwise while and")
# At the very limit, people disagree on what these mean.
LOOSE_COMPARISONS = table("after within before between from until by to")

# Names of operations and their owners that tell nothing of the domain.
GENERIC = stems(
    """validate valid is can check verify process handle execute run call invoke submit create make new post put
    patch perform request send apply try do set save add place evaluate decide authorize parse safe api v json
    service svc sut client app self this controller handler use case usecase validator policy engine manager
    async sync subject mvc mock inject fetch serve http https localhost allowed accepted ok has errors schema
    form described class of for with and then result fn impl command input schedule initiate"""
)
# Words of a variable's name that describe its value and not its meaning.
DESCRIPTIVE = stems(
    """value val n x v num number input in given test tc tt case arg actual raw the a too much many over above
    under below just large big high low small invalid valid bad good excess excessive requested entered
    submitted specified provided current new old ago since of as at with set param boundary"""
)
# Words of a rule that do not narrow it.
BENIGN = stems(
    """requested entered submitted specified provided given current maximum minimum request attempt value
    single old inclusive integer whole number"""
)
# What a limit measures when the sentence names only the unit, or the thing that is limited.
MEASURES = {
    "money": stems("amount sum"),
    "time": stems("age duration elapsed"),
    "%": stems("percentage rate"),
    "size": stems("size"),
    "mass": stems("weight mass"),
    "distance": stems("distance length radius"),
    "character": stems("length len"),
    "count": stems("count quantity qty"),
    "": stems("amount count quantity qty age size"),
}
# A test that names one of these, when its rule does not, may be about an exception to the rule.
PRIVILEGES = stems(
    """override overridden bypass exempt exemption admin administrator superuser manager supervisor owner staff
    premium vip gold platinum trusted verified approval force forced unlimited disabled off flag legacy
    whitelist whitelisted allowlist special custom configured configurable raised increased dry preview draft
    grandfathered waived unless except clamp cap capped truncate partial role reset unlock cooldown"""
)
ELAPSED = table("since elapsed later ago")
SETTINGS = stems("limit max maximum min minimum threshold cap ceiling quota allowance window")
MINOR_UNITS = table("cent cents minor pence pennies paise")

ABOVE = table(
    "exceed exceeds exceeding exceeded above over more greater higher larger older longer beyond after"
)
BELOW = table("below under less fewer lower smaller younger shorter")
# In a title, signs that the test is about something not happening.
NEGATIVE = stems(
    """hide hidden ignore exclude omit skip only unchanged keep remain stay immutable stop cap clamp limit mask
    redact guard protect enforce restrict require duplicate missing empty"""
)
# An error class named with only these may be the parent of any other.
BROAD_ERRORS = stems(
    """error exception err base app application domain business validation value runtime illegal argument
    state type key http api service client request invalid operation rule constraint violation bad permission"""
)
# Verbs of a condition that only lead to its number: "a parcel weighs more than 30 kg".
MEASURING = table("weighs weigh costs cost takes lasts contains contain has have holds totals measures")
STORING = stems("create register signup sign update change set save add new")
# A rule that binds one of these leaves nobody out.
EVERYONE = stems(" ".join(SYSTEMS)) | stems("user customer client member person anyone nobody one caller")
PEOPLE = stems("user customer client member person applicant patient driver guest buyer passenger")
PERMITTING = ACCEPTING | table("can may exempt unaffected")
# A person's steps, which come some time after what calls for them.
SIGN_OFFS = stems(
    "approve authorize authorise grant review verify sign confirm check countersign audit pay paid"
)
IMPLIED_MEASURES = {
    "older": "age",
    "younger": "age",
    "heavier": "weight",
    "longer": "length",
    "shorter": "length",
}
CHECKING = stems("validate check verify valid can")
# The verbs that state an outcome. "invalid" and "failed" describe a situation as often, so are not among them.
VERDICTS = table(
    """accept accepts accepted allow allows allowed permit permits permitted succeeds successfully reject rejects
    rejected refuse refuses refused deny denies denied block blocks prevent prevents forbid forbids"""
)
# With "default", a title of these words says that the test leaves the value alone.
ABSENCE = stems(
    """no not none without omitted unspecified specified given provided set missing unset value fall back
    first initial"""
)
# A limit with one of these can be reached by several smaller values.
CUMULATIVE = stems("per daily weekly monthly yearly total cumulative combined day week month hour minute")
# Forbidding one of these past a limit is refusing the thing itself: "a refund MUST NOT be issued after 30 days".
LIGHT_VERBS = stems("issue make made place give given")
# What follows these is owed, and does not narrow the rule: "an order above 100 EUR receives free shipping".
OWING = stems("require need receive qualify")
# What is done with a thing that has a size or a weight, and so where its limit is enforced.
HANDLING = stems("upload attach import store ship dispatch accept")
# The amount of one of these is its total.
TOTALLED = stems("order cart basket purchase invoice")
DEGREES = table("c f degree degrees celsius fahrenheit")
# Ways of naming one situation. The first set marks it in a rule; a title may add the second.
SAME_SITUATIONS = (
    (stems("exist unknown nonexistent found"), stems("missing absent non not t no such existent")),
    (stems("already duplicate"), stems("taken existing twice conflict")),
)
ORDINARY = GRAMMAR | PERMITTING | ABOVE | BELOW | table("within up exactly equal successfully")
