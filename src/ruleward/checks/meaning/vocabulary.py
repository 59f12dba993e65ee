"""Words in names that show what code is about. All are singular, in lower case."""

from functools import lru_cache

from ruleward.model.words import table
from ruleward.readers.code.words import words_of


@lru_cache(maxsize=1 << 14)
def terms(text: str) -> frozenset[str]:
    """The words of some code or prose, each in the singular too."""
    words = words_of(text)
    singular = [word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s") for word in words]
    return frozenset([*words, *singular, *(word[:-2] for word in words if word.endswith(("xes", "ses")))])


MONEY = table(
    "amount balance price pricing cost fee charge tax vat gst discount refund payment pay paid unpaid payout "
    "payable invoice bill billing credit debit interest salary wage payroll commission currency money cent "
    "subtotal total withdraw withdrawal deposit coupon voucher loan surcharge premium revenue penalty "
    "overdraft budget wallet ledger fare tariff rebate cashback bonus proration prorate installment "
    "deduction expense repayment fund eur usd gbp"
)
PERMISSION = table(
    "permission perm role admin superuser staff authorize authorized authorization authorise authority auth "
    "authenticated unauthorized forbidden privilege grant acl rbac entitlement entitled secured permit "
    "permitted anonymous login owner access"
)
TENANCY = table("tenant tenancy organization organisation org workspace company")
STATUS = table(
    "status state docstatus lifecycle transition approve approved approval cancel cancelled canceled pending "
    "draft shipped suspended archived settled voided"
)
AUDIT = table("audit audited auditor auditable auditing compliance retention consent gdpr kyc aml")
TELLING = MONEY | PERMISSION | TENANCY | STATUS

BUSINESS = (
    MONEY
    | PERMISSION
    | TENANCY
    | (STATUS - {"state"})
    | AUDIT
    | table(
        "order customer subscription plan trial quota quantity qty stock inventory shipping shipment delivery "
        "cart basket checkout age eligible eligibility tier rate percent percentage threshold expiry expired "
        "expiration overdue due grace deadline seat booking reservation employee attendance leave holiday "
        "overtime member membership vip loyalty reward score risk limit country password lockout verified "
        "dose patient claim contract purchase sale day month year active deleted closed blocked"
    )
)
TECHNICAL = table(
    "timeout retry backoff pool thread core cpu worker cache ttl buffer byte batch chunk port host hostname url "
    "uri href endpoint route path dir directory filename header http https socket conn connection db database "
    "redis kafka queue env debug verbose log logger logging trace tracer metric version build locale "
    "translation encoding charset format formatter layout width height px pixel color colour font css style "
    "icon theme padding opacity animation scroll viewport window dom element component modal dialog tooltip "
    "tab menu loading mounted ref index idx offset cursor page mime json xml yaml regex config mock stub "
    "plugin middleware app module serial uid sleep delay millis ms concurrency lock mutex stream reader writer "
    "swagger openapi schema column table prefix suffix separator delimiter sql query "
    "sys os node typeof browser"
)
# What is shown or named, and so may be reworded at will.
WORDING = table(
    "message msg label title description desc text hint help placeholder detail summary subject caption example "
    "name key field fieldname fieldtype template comment note heading doc all deprecated tag display ordering dependency"
)
# The last word of a table of things to show.
TEXTS = table("message label title description text hint caption")
# These make a list of names a rule about them: `EDITABLE_FIELDS`.
RESTRICTING = table(
    "allowed disallowed permitted forbidden restricted protected required mandatory editable mutable immutable "
    "readonly only whitelist blacklist allowlist denylist reserved blocked locked supported"
)
# These make a flag a rule, whatever it is about: `ALLOW_EMPTY_NAME`.
ALLOWING = table("allow require enforce")
# One of these for its partner is no rename.
OPPOSITES = {
    table(pair)
    for pair in (
        "first last, min max, minimum maximum, earliest latest, before after, start end, any all, net gross, "
        "include exclude, enable disable, activate deactivate, debit credit, buyer seller, sender recipient"
    ).split(",")
}
# A record's standing, when it is kept as a flag.
FLAGS = table(
    "active deleted blocked banned verified paid approved archived cancelled canceled suspended voided admin "
    "superuser staff"
)
# What a listing offers, in Django's admin.
LISTINGS = table("listfilter listselectrelated datehierarchy")
# Calls that list what is allowed.
CHOICES = table("enum oneof valid isin")
# Calls that are given a regular expression.
PATTERNS = table(
    "regexp regex mustcompile compile match fullmatch matches ismatch matchstring regexvalidator"
)
# Calls that look for a phrase, which is then no message.
STRING_TESTS = table(
    "includes contains startswith endswith hasprefix hassuffix equals equalsignorecase equalfold indexof"
)
# What only a programmer's mistake can raise.
CONTRACTS = table("argumentnullexception nullpointerexception assertionerror")
CONTRACT_CALLS = table("throwifnull requirenonnull checknotnull assertnever assertunreachable")

TRANSLATORS = table("_ __ t gettext ugettext gettextlazy ugettextlazy translate")
LOGGERS = table(
    "log logger logging console metric statsd tracer span sentry telemetry analytic sublogger slog zap stdout stderr"
)
PRINTERS = table(
    "print println printf pprint fprintf fprintln writeline printstacktrace breakpoint track trackevent"
)
LOG_LEVELS = table("debug info warn warning trace debugf infof warnf")

CHECKS = table(
    "check validate ensure assert require verify authorize authorise enforce guard deny throw abort"
)
# These check something when a condition follows: `rejectIfLate`.
REFUSING = table("refuse reject fail raise forbid")
# Verbs that are traded for one another when a function is renamed.
OBTAINING = table("get fetch load find read retrieve lookup query list build make calculate calc compute")
# The last word of what is handed around to get work done.
DEPENDENCIES = table(
    "service repository repo dao store db tx session context ctx client logger manager factory provider gateway "
    "mapper helper handler util utils token request config clock"
)
LOOKUPS = table("get getattr hasattr find load fetch read try next")
TYPE_TESTS = table("isstring isnumber isnan isarray isobject isfunction isdefined isnil isinteger callable")
EFFECTS = table(
    "save create insert update delete remove charge refund debit credit pay capture reserve release send notify "
    "publish commit apply transfer withdraw deposit cancel approve reject ship close activate deactivate "
    "transition deduct post issue grant revoke record persist mark allocate settle recalculate submit"
)
# Verbs that move or work out money when their name holds a word for it.
RECKONING = table("apply calculate calc compute deduct charge refund debit credit capture recalculate")
MATHS = table(
    "round floor ceil ceiling trunc truncate abs min max sum pow quantize setscale tofixed roundbank rounddown "
    "roundup negate neg plusdays minusdays plusmonths minusmonths plusyears minusyears plushours minushours "
    "plusminutes minusminutes adddays subdays addmonths addyears addhours addminutes adddate add_days divide"
)
# Rules of validation, as annotations, struct tags, named arguments or links of a schema's chain.
BOUNDS = table(
    "min max gt gte ge lt lte le range size length len maxlength minlength stringlength decimalmin decimalmax "
    "positive negative nonnegative positiveorzero ispositive minvalue maxvalue minvaluevalidator "
    "maxvaluevalidator minimum maximum maxitems minitems arraymaxsize arrayminsize oneof isin digits multipleof "
    "greaterthan lessthan greaterthanorequalto lessthanorequalto inclusivebetween maximumlength minimumlength"
)
CONSTRAINTS = table(
    "required notblank notempty isnotempty isoptional past future pattern regularexpression matches email "
    "isemail emailaddress unique requirefeature eq ne alphanum numeric"
)
FILTERS = table(
    "filter exclude where andwhere orwhere wherein wherenotin wherenull wherenotnull wherenot filterby having q "
    "hasqueryfilter findby findoneby getobjector404 addcondition addfilter"
)
# The first word of a filter that has a name of its own: `whereNotDeleted()`.
FILTERING = table("filter where exclude")
# Keys that say how to compare or combine, in MongoDB's queries and in JSON Schema.
OPERATOR_KEYS = table("$in $nin $all $eq $ne $gt $gte $lt $lte $and $or $nor oneof anyof allof")
# A query's own methods that keep only some rows: `pages.live()`.
SCOPES = table("active inactive live published enabled visible approved available notdeleted")
UNFILTERS = table("ignorequeryfilters unscoped withdeleted withtrashed")
ROUTES = table("get post put patch delete use all route handle handlefunc group")
# Calls that take a predicate.
SEARCHES = table(
    "find some every any all anymatch allmatch nonematch first firstordefault singleordefault count"
)
# Calls whose map of columns is a filter, unless it holds a query's options.
FINDERS = table(
    "exists getvalue find findone count countdocuments findoneandupdate findoneanddelete updateone updatemany "
    "deleteone deletemany"
)
QUERY_OPTIONS = table("select include relations order orderby attributes take skip limit data transaction")
FILTER_SLOTS = table("where filter filters orfilters criteria conditions match")
# Functions that every class has, whatever its business.
BOILERPLATE = table("equals hashcode gethashcode tostring string repr str eq hash dispose clone main")
TESTING = table("test testing testutil cypress playwright mock")
MIGRATING = table("migration patch seed")
# The last word of a class or file that only wires an application up or watches it.
INFRASTRUCTURE = table("logging logger telemetry tracing metrics startup bootstrap module loader")
TOOLING = table(
    "script tool tooling github ci build vite webpack rollup eslint babel jest storybook story gulpfile doc "
    "example cli deploy devtool codegen"
)
