"""Cash withdrawals, as docs/prd.md describes them."""

from dataclasses import dataclass, field

LIMIT = 500
PIN_TRIES = 3


class Rejected(Exception):
    pass


@dataclass
class Account:
    balance: int
    pin: str = "1234"
    wrong_pins: int = 0
    ledger: list[int] = field(default_factory=list)

    # CARD-1
    @property
    def blocked(self) -> bool:
        return self.wrong_pins >= PIN_TRIES

    def enter_pin(self, pin: str) -> None:
        if not self.blocked:
            self.wrong_pins = 0 if pin == self.pin else self.wrong_pins + 1

    # WD-1, WD-2, WD-3, CARD-2
    def withdraw(self, amount: int) -> int:
        if self.blocked:
            raise Rejected("CARD_BLOCKED")
        if amount > LIMIT:
            raise Rejected("OVER_LIMIT")
        if amount > self.balance:
            raise Rejected("NO_FUNDS")
        self.balance -= amount
        self.ledger.append(-amount)
        return self.balance
