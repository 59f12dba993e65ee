"""What each framework's assertions are read as."""

import pytest

from tests.proof.support import read

WRAPPERS = {
    "python": "def test_a(self):\n    %s\n",
    "typescript": 'it("a", async () => { %s });',
    "java": "class T { @Test void a() { %s } }",
    "kotlin": "class T {\n  @Test\n  fun a() {\n    %s\n  }\n}\n",
    "go": "package a\nfunc TestA(t *testing.T) {\n%s\n}\n",
    "csharp": "class T { [Fact] public async Task A() { %s } }",
    "ruby": 'it "a" do\n  %s\nend\n',
    "rust": "#[test]\nfn a() { %s }",
    "php": "<?php class T { function testA() { %s } }",
}
# Each hands 501 to the code, and asserts that it is rejected; then the same, accepted.
PAIRS = [
    ("python", "assert w(501).rejected", "assert not w(501).rejected"),
    ("python", "assert w(501)['ok'] is False", "assert w(501).get('ok') == True"),
    ("python", "with pytest.raises(E): w(501)", "assert w(501).error is None"),
    ("python", "self.assertRaises(E, w, 501)", "self.assertEqual([], w(501).errors)"),
    ("python", "assert len(w(501).errors) > 0", "assert len(w(501).errors) == 0"),
    ("python", "assert w(501).status_code == status.HTTP_403_FORBIDDEN", "assert 201 == w(501).status_code"),
    ("python", "assert_rejected(w(501))", "assert_not_rejected(w(501))"),
    ("typescript", "expect(() => w(501)).toThrow(E)", "expect(() => w(501)).not.toThrow(E)"),
    ("typescript", "await expect(w(501)).rejects.toThrow()", "await expect(w(501)).resolves.not.toThrow()"),
    (
        "typescript",
        "const { ok } = w(501); expect(ok).toBeFalsy()",
        "expect(w(501)).toMatchObject({ ok: true })",
    ),
    ("typescript", "expect(w(501).valid).to.be.false", "w(501).valid.should.equal(true)"),
    ("typescript", "await assert.rejects(w(501))", "assert.strictEqual(w(501).status, 'approved')"),
    (
        "typescript",
        "await api.post('/w').send({ a: 501 }).expect(422)",
        "await api.post('/w', 501).expect(201)",
    ),
    ("typescript", "try { w(501); fail() } catch {}", "try { w(501) } catch { fail() }"),
    ("java", "assertThrows(E.class, () -> b.w(501));", "assertDoesNotThrow(() -> b.w(501));"),
    (
        "java",
        "assertThatThrownBy(() -> w(501)).hasMessage(m);",
        "assertThatCode(() -> w(501)).doesNotThrowAnyException();",
    ),
    ("java", 'assertFalse("why", w(501).isValid());', "assertThat(w(501).isValid(), is(true));"),
    (
        "java",
        "assertThat(w(501).getErrors()).isNotEmpty();",
        "assertThat(w(501).status()).isEqualTo(S.APPROVED);",
    ),
    (
        "java",
        "m.perform(post(u, 501)).andExpect(status().isBadRequest());",
        "m.perform(post(u, 501)).andExpect(status().isOk());",
    ),
    ("kotlin", "assertThrows<E> { w(501) }", "assertDoesNotThrow { w(501) }"),
    ("kotlin", "shouldThrow<E> { w(501) }", "w(501).accepted shouldBe true"),
    ("go", "if _, err := W(501); err == nil { t.Fatal() }", "if _, err := W(501); err != nil { t.Fatal() }"),
    ("go", "assert.ErrorIs(t, W(501), ErrLimit)", "require.NoErrorf(t, W(501), `x`)"),
    ("go", "if err := W(501); !errors.Is(err, ErrLimit) { t.Error() }", "Expect(W(501)).To(Succeed())"),
    ("go", "defer func() { if recover() == nil { t.Fatal() } }()\nW(501)", "s.True(W(501).Allowed)"),
    (
        "csharp",
        "await Assert.ThrowsAsync<E>(() => b.W(501m));",
        "Assert.Null(Record.Exception(() => W(501)));",
    ),
    ("csharp", "Action a = () => W(501); a.Should().Throw<E>();", "W(501).IsSuccess.ShouldBeTrue();"),
    (
        "csharp",
        "Assert.That(() => W(501), Throws.TypeOf<E>());",
        "Assert.That(() => W(501), Throws.Nothing);",
    ),
    ("ruby", "expect { w(501) }.to raise_error(E)", "expect { w(501) }.not_to raise_error"),
    ("ruby", "refute w(501).valid?", "_(w(501).status).must_equal :accepted"),
    (
        "ruby",
        "post u, a: 501; assert_response :forbidden",
        "post u, a: 501; expect(response).to have_http_status(:created)",
    ),
    ("rust", "assert!(matches!(w(501), Err(E::L { .. })));", "assert_eq!(w(501), Ok(()));"),
    ("rust", "w(501).unwrap_err();", 'w(501).expect("fits");'),
    ("rust", "match w(501) { Err(_) => {} _ => panic!() }", "let Ok(_) = w(501) else { panic!() };"),
    ("php", "$this->expectException(E::class); w(501);", "self::assertTrue(w(501)->isValid());"),
    ("php", "$this->post($u, ['a' => 501])->assertForbidden();", "expect(w(501)->errors)->toBeEmpty();"),
]


def assertions(language, body):
    (test,) = read(WRAPPERS[language] % body, language).tests
    return test.assertions


def outcomes(found):
    return {(a.outcome, *[i.value for i in a.inputs if i.numeric]) for a in found if a.outcome != "other"}


@pytest.mark.parametrize(("language", "rejects", "accepts"), PAIRS)
def test_an_assertion_rejects_or_accepts_its_input(language, rejects, accepts):
    assert outcomes(assertions(language, rejects)) == {("reject", "501")}
    assert outcomes(assertions(language, accepts)) == {("accept", "501")}


@pytest.mark.parametrize(
    ("language", "body"),
    [
        ("python", "mailer.send.assert_called_once()"),
        ("python", "verify_ledger(account)"),
        ("typescript", "await waitFor(() => expect(f()).toBeVisible())"),
        ("typescript", "await page.expectLoaded()"),
        ("typescript", "expect.assertions(1); try { f() } catch (e) { expect(e.code).toBe(1) }"),
        ("typescript", "const seen = { n: 0 }; f(seen); expect(seen.n).toBe(1)"),
        ("java", "verify(repo, never()).save(any());"),
        ("kotlin", "coVerify { dao.delete(1) }"),
        ("go", "runScenario(t, f())"),
        ("go", "w := Wallet{Balance: 0}\nerr := w.Add(5)\nif w.Balance != 5 { t.Error(err) }"),
        ("csharp", "repo.Verify(r => r.Save(), Times.Never);"),
        ("ruby", "expect(mailer).to receive(:deliver)"),
    ],
)
def test_other_ways_of_asserting_count(language, body):
    assert any(not assertion.conditional for assertion in assertions(language, body))


@pytest.mark.parametrize(
    ("language", "body"),
    [("typescript", "expect(f())"), ("python", "token = verify_token(t)"), ("java", "assertThat(f());")],
)
def test_what_only_looks_like_an_assertion_does_not(language, body):
    assert assertions(language, body) == ()


def test_values_are_followed_through_constants_tables_and_helpers():
    (test,) = read(
        """
        LIMIT = 500
        CASES = [(LIMIT, nullcontext()), (LIMIT + 1, pytest.raises(Refused))]

        def attempt(number):
            return bank.withdraw({"amount": Decimal(number)})

        @pytest.mark.parametrize("number, expectation", CASES)
        def test_a(number, expectation):
            with expectation:
                attempt(number)
        """
    ).tests
    found = [(a.outcome, a.operation, a.inputs[0].name, a.inputs[0].value) for a in test.assertions]
    assert found == [
        ("accept", "bank.withdraw", "amount", "500"),
        ("reject", "bank.withdraw", "amount", "501"),
    ]


def test_a_variable_that_a_hook_changes_is_not_followed():
    source = 'let n = 501; beforeEach(() => { n = 1; }); it("a", () => { expect(w(n).ok).toBe(true); });'
    assert outcomes(read(source, "typescript").tests[0].assertions) == {("accept",)}


def test_the_digest_follows_meaning_and_not_layout():
    def digest(limit, body):
        return read(f"LIMIT = {limit}\ndef test_a():\n{body}\n").tests[0].body

    plain = digest(5, "    assert w(LIMIT, 'a').ok")
    assert plain == digest(
        5, '    """Why."""\n    assert (w(\n        LIMIT,  # note\n        "a",\n    ).ok)'
    )
    assert plain != digest(6, "    assert w(LIMIT, 'a').ok")
