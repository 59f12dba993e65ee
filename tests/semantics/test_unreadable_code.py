BINARY = {"shop/orders.py": b"x\0\0\0y\1"}


def test_drift_says_why_claimed_code_cannot_be_compared(shop):
    findings = shop.stage(BINARY).check("--staged").json["findings"]
    drifts = [finding for finding in findings if finding["category"] == "drift"]
    assert len(drifts) == 2
    for finding in drifts:
        assert "shop/orders.py cannot be compared, as the file holds NUL bytes" in finding["finding"]
        assert finding["mitigation"].startswith("Save the file as UTF-8")


def test_a_review_that_read_nothing_gives_no_all_clear(shop):
    run = shop.write(BINARY).run("review")
    assert (run.code, run.out) == (2, "No changed file of code could be read.\n")
