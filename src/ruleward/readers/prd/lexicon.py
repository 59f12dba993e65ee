"""The English that requirements are written in."""

from ruleward.model.words import phrases, table

VERBS = table(
    """abort accept access accrue accumulate achieve acknowledge act activate adapt add adhere adjust
    administer affect aggregate alert allocate alter allow analyse analyze announce anonymize answer appear
    append apply approve archive ask assess assign associate attach attempt audit authenticate authorise
    authorize avoid award ban be become begin belong bill block book borrow bring broadcast browse build buy
    bypass cache calculate call cancel cap capture carry categorize cause change charge check choose claim
    clamp classify clean clear click close collect combine come comment commit communicate compare complete
    comply compress compute configure confirm conform connect consist consolidate consume contain continue
    control convert copy correct cost count cover create credit customise customize deactivate debit decide
    decline decrease decrement decrypt deduct deduplicate default define degrade delegate delete deliver deny
    depend deploy deposit derive detect determine differ disable disallow disappear discard disconnect dismiss
    dispatch display distinguish distribute do download drag drop earn edit email embed emit enable encode
    encrypt end enforce enrol enroll ensure enter equal escalate escape establish estimate evaluate exceed
    exclude execute exist exit expand expire export expose extend extract fail fall fetch fill filter find
    finish fire fit flag follow forbid force format forward freeze gain generate get give go grant group
    guarantee handle hash have hide highlight hold honor honour identify ignore implement import include
    increase increment incur index indicate inform inherit initialize initiate insert inspect install
    integrate invalidate invite invoke issue join keep label last launch leave let limit link like list listen
    load locate lock log look lose lower maintain make manage map mark mask match measure meet merge migrate
    modify monitor move navigate need normalize notify obtain occur offer omit open operate order organize
    override overwrite own paginate parse pass pause pay perform permit persist pick place play poll populate
    post prefill prepare present preserve prevent preview print prioritize proceed process produce prohibit
    prompt propagate protect provide publish pull purchase purge push put qualify query queue raise rank rate
    reach reactivate read reassign recalculate receive recognize recommend recompute reconcile reconnect
    record recover redact redeem redirect reduce reference reflect refresh refund refuse regenerate register
    reject release reload remain remember remind remove rename render renew reopen reorder repeat replace
    reply report request require reschedule resend reserve reset resize resolve respect respond restart
    restore restrict result resume retain retrieve retry return reuse reveal reverse revert review revoke roll
    rotate round route run sanitize satisfy save scale scan schedule scroll search see select sell send serve
    set settle share ship show sign skip sort specify spend split start stay stop store stream strip submit
    subscribe subtract succeed suggest summarize supply support suppress surface survive suspend switch sync
    synchronize tag take tell terminate test throttle throw toggle track transfer transform transition
    translate transmit treat trigger trim truncate try turn undo unlock unsubscribe update upgrade upload use
    validate verify view void vote wait waive warn wipe withdraw work write yield"""
)
AUXILIARIES = table("is are has have does do isn't aren't doesn't don't hasn't haven't was were")
DETERMINERS = table("a an the this that these those its their his her your our each every all any no another")
PRONOUNS = table("it them they he she you him both")
PREPOSITIONS = table("of in on at to for from by with without within per into via as about between through")
ADVERBS = table("always never also only then not just still now first either auto")
# After one of these, a modal or an "and" belongs to an inner clause.
SUBORDINATORS = table(
    """that which who whom whose so because since whether what how why where when whenever if unless while
    until although though once before after"""
)

PLAIN_CONDITIONS = table("when whenever if")
CONDITIONS = PLAIN_CONDITIONS | table("while where once after before upon unless until given")
TRAILING_CONDITIONS = PLAIN_CONDITIONS | table("unless while")
CONDITION_MODIFIERS = table("only even except")
# "Check if the card is valid" has an object, not a condition.
ASKING_VERBS = table(
    "check determine verify detect indicate ask know see show test decide specify record choose as about of"
)
OPENING_PHRASES = table("for on in at during to with without within by as under from otherwise however also")
ALTERNATIVES = table("otherwise else except unless but only either instead")

# Each modal by its words: how it is normalized ("" leaves the sentence as it is), and what kind of cue it is.
_MODALS = (
    ("MUST", "obligation", "must, shall"),
    ("MUST NOT", "obligation", "must not, shall not, must never, shall never, mustn't, shan't"),
    ("MUST", "necessity", "has to, have to, needs to, need to, is required to, are required to"),
    ("SHOULD", "advice", "should, ought to"),
    ("SHOULD NOT", "advice", "should not, should never, shouldn't, ought not to"),
    (
        "MUST NOT",
        "prohibition",
        """may not, may never, cannot, can not, can't, can never, is not allowed to, are not allowed to,
        is not permitted to, are not permitted to""",
    ),
    ("MAY", "permission", "may, can, is allowed to, are allowed to, is permitted to, are permitted to"),
    ("", "future", "will, will not, will never, won't"),
)
MODALS = {tuple(form.split()): (modal, cue) for modal, cue, forms in _MODALS for form in phrases(forms)}
MODAL_STARTS = frozenset(form[0] for form in MODALS)
KEYWORDS = table("MUST SHALL SHOULD MAY")
ADJECTIVE_KEYWORDS = {"REQUIRED": "MUST", "RECOMMENDED": "SHOULD", "OPTIONAL": "MAY"}

NEGATIONS = table("not never no none cannot nobody neither doesn't don't isn't aren't won't")
NEGATIVE_SUBJECTS = table("no none nobody nothing neither no-one")
# A negation that lifts a duty forbids nothing.
WAIVERS = ("need not", "not need", "n't need", "not have to", "n't have to", "not required", "not obliged")
REFUSING_VERBS = table("reject refuse deny decline block prevent forbid prohibit disallow ban")
PROHIBITING_WORDS = table(
    """never forbidden prohibited disallowed immutable rejected refused denied declined blocked prevented
    banned"""
)
DEMANDING_WORDS = table(
    """required requires require mandatory optional unique recommended eligible entitled limited voluntary
    expire expires"""
)
ENABLING_VERBS = table("allow let enable permit able allowed require prompt ask force help possible")
# What a document calls the product. "The system can ..." promises something; it gives no permission.
SYSTEM_NAMES = table(
    "system application app platform service software server api product backend frontend tool engine"
)
COMPONENTS = table(
    "worker scheduler job adapter controller handler gateway database module bot processor parser daemon"
)
PEOPLE = table("user customer actor admin administrator visitor member they he she case")
DUMMY_SUBJECTS = table("it this that there these those here")
UNIVERSALS = table("each every all any no only")
# The words of money, trade and care. A plain statement that has one is more likely to be a rule.
DOMAIN_PHRASES = phrases(
    """balance, limit, authorized, authorised, settlement, reconcile, reconciled, audit trail, out of stock,
    oversold, refund, cart, checkout, promo, consent, clinician, retention period, phi, release of
    information"""
)
