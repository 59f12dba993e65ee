"""The English that rewriting a requirement needs: small word classes, and the verbs of business prose."""

from ruleward.model.words import table as table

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
    """abandon abort accept accrue accumulate achieve acknowledge acquire activate add adhere adjust
    administer admit adopt advise affect agree allocate allow alter amend amortize analyse analyze announce
    anonymise anonymize appear append apply approve arise arrive ask assess assign associate assume attach
    attend attest authenticate authorise authorize automate avoid await become begin belong bind borrow
    bring broaden browse buy calculate cancel carry categorize certify choose circumvent clamp classify
    collect combine come commence communicate compare compensate compile complain comply compress compute
    conclude configure confirm conform connect consider consist consolidate constitute consult consume
    contain continue contribute convert create customise customize deactivate decide declare decrypt deduct
    deduplicate deem define delegate delete deliver demonstrate deny depart depend deploy deprecate
    deregister derive describe designate destroy detach detect determine diagnose differ disable disallow
    disappear disburse discard disclose disconnect discontinue dismiss dispense distinguish distribute
    divide earn edit elapse eliminate embed emit emphasize enable encode encrypt enforce enqueue enrich
    enrol enroll ensure enter enumerate erase escalate establish evaluate exceed exclude execute exist
    expand expect expedite expire explain expose extend facilitate fail fetch fill finalize find follow
    forbid forfeit forget fulfil fulfill generate get give go govern grow halt happen hide identify ignore
    implement impose improve include incur indicate infer inform inherit initialise initialize initiate
    inject insert inspect install integrate intercept interpret interrupt introduce invalidate investigate
    invite invoke involve isolate itemize join justify keep know learn lend lengthen let liquidate localize
    locate lose maintain make manage materialize maximize meet merge migrate minimize moderate modify
    multiply navigate negotiate nominate normalise normalize notify oblige obscure observe obtain occur
    omit operate optimize organize originate outweigh overlap overwrite own paginate parse participate pay
    penalize perform persist personalize populate possess postpone precede predate predict prefill prepare
    prescribe preserve presume prevent prioritize proceed produce prohibit promote propagate propose
    prorate protect prove provide publish put qualify reach reactivate read reassign rebook rebuild
    recalculate receive recognise recognize recommend recompute reconcile recover recur redact redeem
    redeliver reduce reevaluate refer reflect refuse regenerate register reimburse reinstate reissue reject
    relate relocate rely remain remediate remember remind remit remove rename render renew reopen reorder
    repay replace represent reprocess republish require reschedule resend reserve reside resolve respond
    restore restrict resubmit retain retire retract retrieve retrigger revalidate reveal revert revise
    revoke sanitize satisfy save say see seek select sell send serialize serve settle shorten simulate
    solve specify spend stipulate streamline submit subscribe substitute subtract succeed suggest summarize
    supersede suppress surpass surrender suspend synchronize take tell terminate throttle throw tokenize
    tolerate transform translate transmit treat truncate try unassign unblock understand undo unfreeze
    unlink unlock unpublish unsubscribe uphold upsert utilize validate vary verify violate waive want warn
    wish withdraw withhold write"""
)
# Verbs that are as often nouns or adjectives.
NOUN_VERBS = table(
    """access act adjust aggregate alert allot answer archive attempt audit award back ban batch bid bill
    block book bookmark bounce breach broadcast build bundle bypass cache call cap capture cascade cause
    change charge chart check claim clean clear click clone close comment commit complete compound conflict
    consent contact control copy correct cost count cover credit cross deal debit decline decrease
    decrement default delay deposit discount dispatch display dispute double downgrade download drag draw
    drill drop email end equal escrow estimate exchange exit export extract fall feed file filter finance
    fine finish fire fit fix flag force format forward freeze fund gain grant group guarantee handle hash
    help highlight hit hold honor honour hover import increase increment index invoice issue label lack
    land lapse last launch lead leave limit link list load lock log look mail map mark mask match measure
    mirror monitor move mute need offer open opt order override pack park pass pause permit pick ping place
    play poll post prefix present press preview print process prompt purchase purge push quarantine query
    queue quote raise rank rate record redirect redo reference refresh refund relay release remark rent
    repair repeat reply report request reset respect restart result resume retry return reuse reverse
    review reward roll rotate round route run scale score scan schedule search secure seed set share shift ship
    show sign signal skip snooze sort split stack start stay stop store stream suffix sum supply support
    surface swap switch sync tag tap test time toggle top total touch trace track trade transfer transition
    trigger trim turn update upgrade upload use view visit void vote wait waitlist watch weigh wipe
    withstand work yield"""
)
IRREGULAR_PARTICIPLES = dict(
    pair.split(":")
    for pair in """arise:arisen be:been become:become begin:begun bid:bid bind:bound bring:brought
    broadcast:broadcast build:built buy:bought choose:chosen come:come cost:cost deal:dealt
    do:done draw:drawn fall:fallen feed:fed find:found forbid:forbidden forget:forgotten
    freeze:frozen get:got give:given go:gone grow:grown have:had hide:hidden hit:hit hold:held
    keep:kept know:known lead:led leave:left lend:lent let:let lose:lost make:made meet:met
    override:overridden overwrite:overwritten pay:paid put:put read:read rebuild:rebuilt
    repay:repaid resend:resent reset:reset run:run say:said see:seen seek:sought sell:sold
    send:sent set:set show:shown spend:spent split:split take:taken tell:told throw:thrown
    understand:understood undo:undone uphold:upheld withdraw:withdrawn withhold:withheld
    withstand:withstood write:written""".split()
)
# The last letter doubles before -ed and -ing.
DOUBLING = table(
    """admit allot ban begin bid cancel cap commit control drag drop embed emit enrol fit flag forbid
    forget fulfil get hit incur label let log map occur omit overlap permit put recur refer remit reset
    resubmit run scan set ship skip split stop submit swap tag tap top total transfer transmit trim"""
)

STATIVE = table(
    """be have exceed contain include exist equal match belong lack remain hold own consist meet satisfy
    start end begin comply conform follow differ cost fit"""
)
# Before a noun, these name a state that the thing is in only some of the time.
STATES = table(
    """active inactive invalid overdue unpaid unverified unauthorized unauthorised unauthenticated anonymous
    expired suspended blocked locked frozen closed cancelled canceled archived deleted deactivated disabled
    revoked verified authenticated authorized authorised approved completed pending restricted malformed empty
    published issued paid shipped submitted finalized posted delivered confirmed rejected unregistered"""
)
# "Not invalid" is "valid".
OPPOSITES = {
    word: word[2:]
    for word in table(
        "invalid inactive incorrect insufficient incomplete ineligible unavailable unauthorized unpaid"
    )
}
# What a running figure does: "the balance goes below the minimum".
DRIFTING = table("go fall drop become")
REFUSING = table("reject refuse decline deny disallow prevent prohibit forbid block")
SHOWING = table(
    "display show list provide return expose present render offer surface calculate compute generate export"
)
# Whatever does one of these to something is a part of the system, be it "the catalog" or "the mint".
AGENT_VERBS = (REFUSING | SHOWING) | table(
    "accept allow permit enable let ensure validate verify check send notify store log record support"
)

PEOPLE = table(
    """accountant admin administrator adult advisor advocate affiliate agent analyst anyone applicant approver
    architect assistant athlete attendee attorney auditor author banker beneficiary bidder borrower broker
    buyer caller candidate cardholder caregiver carrier cashier chef child citizen claimant clerk client
    clinician coach colleague consultant consumer contractor contributor coordinator courier creator
    customer dentist developer director doctor donor driver editor employee employer engineer everyone
    evaluator examiner executive freelancer guardian guest he holder host householder i inspector installer
    instructor insurer interviewer investor invitee judge landlord lawyer learner lender librarian listener
    manager marketer member mentor merchant minor moderator nobody nurse officer operator organiser
    organizer owner parent participant partner passenger patient patron payee payer people person
    pharmacist physician planner player policyholder practitioner principal professor proprietor provider
    purchaser reader receptionist recipient recruiter referee registrant renter reporter representative
    requester researcher resident reviewer rider secretary seller sender sharer she shopper signer someone
    specialist sponsor staff stakeholder student submitter subscriber superadmin supervisor supplier
    taxpayer teacher technician teller tenant tester therapist they trader trainer traveler traveller tutor
    underwriter user vendor vet veterinarian viewer visitor volunteer waiter we witness worker you"""
)
SOFTWARE_KINDS = table("the this our web mobile desktop client server software backend frontend host")
SYSTEMS = table(
    """api app application backend bot component endpoint engine frontend gateway interface module platform portal
    script server service site software solution system tool ui website"""
)
