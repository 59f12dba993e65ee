import pytest
from bank import Account, Rejected


def test_rejects_a_withdrawal_above_the_limit():
    """WD-1"""
    with pytest.raises(Rejected, match="OVER_LIMIT"):
        Account(balance=900).withdraw(amount=501)


def test_pays_out_at_the_limit():
    """WD-1"""
    assert Account(balance=900).withdraw(amount=500) == 400


def test_rejects_an_overdraft():
    """WD-2"""
    with pytest.raises(Rejected, match="NO_FUNDS"):
        Account(balance=40).withdraw(amount=41)


def test_wd_3_records_the_withdrawal_in_the_ledger():
    account = Account(balance=100)
    account.withdraw(amount=30)
    assert account.ledger == [-30]


def test_blocks_the_card_on_the_third_wrong_pin():
    """CARD-1"""
    account = Account(balance=100, wrong_pins=2)
    assert not account.blocked
    account.enter_pin("0000")
    assert account.blocked


def test_rejects_a_withdrawal_with_a_blocked_card():
    """CARD-2"""
    with pytest.raises(Rejected, match="CARD_BLOCKED"):
        Account(balance=100, wrong_pins=3).withdraw(amount=10)
