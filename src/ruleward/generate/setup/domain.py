"""Guesses the business domain from the words of the rules."""

from collections import Counter
from collections.abc import Sequence

from ruleward.model.ids import id_key
from ruleward.model.settings import Domain
from ruleward.model.words import singular

# Words that are rare outside their domain. "account", "order", "transaction" and "claim" are everybody's.
_VOCABULARY: dict[Domain, frozenset[str]] = {
    "financial": frozenset(
        "accrual aml apr atm bank banking borrower brokerage collateral creditor debit debtor deposit "
        "disbursement dividend iban insurer interest kyc ledger lender loan mortgage overdraft overdrawn payee "
        "policyholder remittance repayment sepa settlement underwriting withdraw withdrawal balance".split()
    ),
    "healthcare": frozenset(
        "allergy clinical clinician diagnosis dosage dose ehr fhir hipaa hl7 hospital medical medication nurse "
        "patient pharmacist pharmacy phi physician prescriber prescription triage vaccination".split()
    ),
    "e-commerce": frozenset(
        "basket buyer cart checkout coupon discount fulfillment fulfilment marketplace merchandise promo "
        "seller shipment shipping shopper sku stock storefront voucher wishlist".split()
    ),
}
# A domain raises priorities, so one stray word or a few stray rules must not choose it.
_WORDS = 2
_SHARE = 0.2


def guess_domain(sentences: Sequence[str]) -> tuple[Domain, str]:
    """The domain, and the reason."""
    worded = [set(map(singular, id_key(sentence).lower().split("-"))) for sentence in sentences]
    hits = {
        domain: [found for words in worded if (found := words & vocabulary)]
        for domain, vocabulary in _VOCABULARY.items()
    }
    domain = max(hits, key=lambda domain: len(hits[domain]))
    words = Counter(word for found in hits[domain] for word in sorted(found))
    if len(words) < _WORDS or len(hits[domain]) < _SHARE * len(sentences):
        return "general", "few rules speak of banking, health care or a shop"
    common = ", ".join(word for word, _ in words.most_common(4))
    return domain, f"{len(hits[domain])} of {len(sentences)} rules use words such as {common}"
