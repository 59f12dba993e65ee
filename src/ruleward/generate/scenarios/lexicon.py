"""The English that rewriting a requirement needs: small word classes, and the verbs of business prose."""


def table(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = table("a an the")
SINGULAR_DETERMINERS = table("a an each every this another either one")
DETERMINERS = (
    ARTICLES
    | SINGULAR_DETERMINERS
    | table("all any no some these those both its their his her your our my several multiple such")
)
PRONOUNS = table("it they he she you we i them him me us someone anyone everyone nobody anything everything")
PREPOSITIONS = table(
    """about above across after against along among as at before behind below between beyond by during except
    for from in including inside into of on onto outside over past per regardless since than through throughout
    to toward towards under until upon using via with within without"""
)
PARTICLES = table("up out off back down away")
RELATIVES = table("that which who whom whose")
SUBORDINATORS = table("if when whenever while unless once where because so although whether until otherwise")
CONJUNCTIONS = table("and or but nor and/or")
ADVERBS = table("also always already still then just first only never not even again ever now either both")
# They end in -ly and are no adverbs.
LY_WORDS = table("apply supply reply comply rely multiply tally family assembly anomaly")

BE = table("is are was were am")
MODALS = table("must shall should may can cannot could will would might")
AUXILIARIES = BE | MODALS | table("has have does do did")

IRREGULAR_PLURALS = {"people": "person", "children": "child", "criteria": "criterion", "statuses": "status"}
# They end in -s and are singular.
SINGULARS = table("series news alias canvas gas lens https sms its this has was does plus ios dns tls always")
# They take no "a".
MASS_NOUNS = table(
    """access approval authentication authorization consent content data evidence feedback history information
    interest inventory metadata money progress shipping stock storage support tax time traffic validation"""
)

# Verbs that are seldom nouns: one of these in a clause is its verb.
VERBS = table(
    """abandon abort accept accrue accumulate acknowledge activate add adhere adjust administer adopt affect
    agree allocate allow amend analyse analyze announce anonymise anonymize appear append apply approve arrive
    ask assess assign associate attach attend authenticate authorise authorize automate avoid become begin
    belong borrow bring browse buy calculate cancel carry categorize choose classify collect combine come
    communicate compare compile comply compress compute configure confirm conform connect consider consist
    consolidate consume contain continue contribute convert create customise customize deactivate decide declare
    decrypt deduct define delegate delete deliver deny depend deploy deprecate derive describe designate destroy
    detect determine differ disable disallow disappear disburse discard disclose disconnect dismiss distinguish
    distribute divide earn edit elapse embed emit enable encode encrypt enforce enrol enroll ensure enter erase
    escalate establish evaluate exceed exclude execute exist expand expect expire explain expose extend fail
    fetch fill finalize find follow forbid forfeit forget fulfil fulfill generate get give go grow happen hide
    identify ignore implement improve include incur indicate inform inherit initialise initialize initiate insert
    inspect install integrate introduce invalidate investigate invite invoke involve join keep know learn lend
    let locate lose maintain make manage materialize meet merge migrate moderate modify multiply navigate
    normalise normalize notify obtain occur omit operate organize overwrite own parse participate pay perform
    persist populate possess postpone prepare preserve prevent prioritize proceed produce prohibit promote
    propagate propose prorate protect prove provide publish put qualify reach reactivate read reassign
    recalculate receive recognise recognize recommend recompute reconcile recover redact redeem reduce refer
    reflect refuse regenerate register reimburse reinstate reject rely remain remember remind remove rename
    render renew reopen reorder repay replace represent require reschedule resend reserve resolve respond restore
    restrict resubmit retain retire retrieve reveal revert revise revoke sanitize satisfy save see select sell
    send serve settle simulate specify spend submit subscribe subtract succeed suggest summarize supersede
    suppress suspend synchronize take tell terminate throttle throw transform translate transmit treat truncate
    try unblock understand undo unlock unpublish unsubscribe upsert utilize validate vary verify violate waive
    want warn wish withdraw withhold write"""
)
# Verbs that are as often nouns or adjectives.
NOUN_VERBS = table(
    """access act adjust alert answer archive attempt audit award back ban bid bill block book broadcast build
    bypass cache call cap capture cause change charge check claim clear click clone close comment commit complete
    contact control copy correct cost count cover credit cross debit decline decrease decrement default delay
    deposit discount dispatch display dispute double downgrade download draw drill drop email end equal estimate
    exchange exit export fall feed file filter finish fire fit fix flag force format forward freeze fund gain
    grant group guarantee handle hash help highlight hit hold honor honour import increase increment index invoice
    issue label lack land lapse last launch lead leave limit link list load lock log look map mark mask match
    measure monitor move need offer open order override pass pause permit pick place play post present preview
    print process prompt purchase purge push query queue raise rank rate record redirect reference refresh refund
    release rent repeat reply report request reset respect restart result resume retry return reuse reverse
    review roll rotate round route run scan schedule search seed set share ship show sign skip sort split start
    stay stop store supply support surface switch sync tag tap test time toggle top total track trade transfer
    transition trigger trim turn update upgrade upload use view visit void vote wait watch wipe work yield"""
)
IRREGULAR_PARTICIPLES = dict(
    pair.split(":")
    for pair in """be:been have:had do:done become:become begin:begun bid:bid bring:brought broadcast:broadcast
    build:built buy:bought choose:chosen come:come cost:cost draw:drawn fall:fallen feed:fed find:found
    forbid:forbidden forget:forgotten freeze:frozen get:got give:given go:gone grow:grown hide:hidden hit:hit
    hold:held keep:kept know:known lead:led leave:left lend:lent let:let lose:lost make:made meet:met
    override:overridden overwrite:overwritten pay:paid put:put read:read repay:repaid resend:resent reset:reset
    run:run see:seen sell:sold send:sent set:set show:shown spend:spent split:split take:taken tell:told
    throw:thrown understand:understood undo:undone withdraw:withdrawn withhold:withheld write:written""".split()
)
# The last letter doubles before -ed and -ing.
DOUBLING = table(
    """ban begin bid cancel cap commit control drop embed emit enrol fit flag forbid forget fulfil get hit incur
    label let log map occur omit permit put refer reset resubmit run scan set ship skip split stop submit tag tap
    top total transfer transmit trim"""
)

PEOPLE = table(
    """accountant admin administrator adult agent analyst anyone applicant approver assistant attendee auditor
    author beneficiary borrower buyer candidate cardholder cashier child citizen claimant clerk client clinician
    contractor contributor coordinator courier creator customer dentist developer director doctor donor driver
    editor employee employer engineer everyone guardian guest he holder host i inspector instructor investor
    judge landlord learner lender librarian manager member merchant minor moderator nobody nurse officer operator
    organiser organizer owner parent participant partner passenger patient patron payee payer people person
    pharmacist physician player policyholder provider reader receptionist recipient recruiter representative
    requester researcher resident reviewer rider seller sender sharer she shopper someone specialist staff
    student submitter subscriber superadmin supervisor supplier taxpayer teacher technician teller tenant they
    trader traveler traveller underwriter user vendor vet veterinarian viewer visitor volunteer we worker you"""
)
SYSTEMS = table(
    """api app application backend component engine frontend gateway interface module platform portal server
    service site software solution system tool ui website"""
)
