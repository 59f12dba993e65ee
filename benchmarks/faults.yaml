# Every rule is tested in every style. Both were written for this project by a model.
#
# A rule gives its sentence, the call and the parameter that its tests use, its limit, a value that it allows
# and one that it forbids, and the limits to which a fault moves it.
rules:
  - {says: "The system MUST reject a withdrawal when the amount exceeds %limit% EUR.", call: withdraw, param: amount, limit: 500, allowed: 500, forbidden: 501, tighter: 300, looser: 800}
  - {says: "Transfers above $%limit% MUST be declined.", call: transfer, param: amount, limit: 2000, allowed: 1500, forbidden: 2500, tighter: 1000, looser: 3000}
  - {says: "The shop MUST refuse a refund when the purchase is older than %limit% days.", call: request refund, param: days since purchase, limit: 30, allowed: 30, forbidden: 31, tighter: 14, looser: 60}
  - {says: "Applicants younger than %limit% years MUST NOT open an account.", call: open account, param: age, limit: 18, allowed: 18, forbidden: 17, tighter: 21, looser: 16}
  - {says: "A discount MUST NOT exceed %limit%%.", call: apply discount, param: percent, limit: 40, allowed: 40, forbidden: 41, tighter: 25, looser: 50}
  - {says: "A booking MUST have at most %limit% guests.", call: create booking, param: guests, limit: 12, allowed: 12, forbidden: 13, tighter: 8, looser: 16}
  - {says: "The service SHALL reject an upload if its size is greater than %limit% MB.", call: upload, param: size mb, limit: 25, allowed: 10, forbidden: 40, tighter: 5, looser: 50}
  - {says: "The system MUST reject an order when the total is below %limit% EUR.", call: place order, param: total, limit: 15, allowed: 15, forbidden: 14, tighter: 20, looser: 10}
  - {says: "The lender MUST approve a loan only if the credit score is at least %limit%.", call: approve loan, param: credit score, limit: 650, allowed: 650, forbidden: 649, tighter: 700, looser: 600}
  - {says: "A member cannot borrow more than %limit% books.", call: borrow, param: books, limit: 5, allowed: 5, forbidden: 6, tighter: 3, looser: 8}
  - {says: "If a parcel weighs more than %limit% kg, the system MUST reject the shipment.", call: create shipment, param: weight kg, limit: 30, allowed: 30, forbidden: 30.5, tighter: 20, looser: 35}
  - {says: "The quantity MUST be between 1 and %limit%.", call: set quantity, param: quantity, limit: 99, allowed: 99, forbidden: 100, tighter: 50, looser: 200}

# A style puts one `case` for each value into `file`. A table's cases are its rows, and it has one `body`.
# %call% and %param% are spelt as they are written here: %snake_call%, %camelCall%, %PascalCall%.
styles:
  pytest:
    path: tests/test_%snake_call%.py
    file: "import pytest\n\n\n%cases%"
    case: "%skip%def test_%snake_title%():\n    \"\"\"%id%\"\"\"\n    %body%\n"
    skip: "@pytest.mark.skip(reason='later')\n"
    empty: pass
    accept: "assert %snake_call%(%snake_param%=%value%).accepted"
    reject: "with pytest.raises(Refused):\n        %snake_call%(%snake_param%=%value%)"
  pytest table:
    path: tests/test_%snake_call%.py
    file: "# %id%\n%skip%@pytest.mark.parametrize(\"%snake_param%, allowed\", [%cases%])\ndef test_%snake_call%(service, %snake_param%, allowed):\n    %body%\n"
    skip: "@pytest.mark.xfail\n"
    empty: "..."
    body: "result = service.%snake_call%(%snake_param%)\n    assert result.ok is allowed"
    accept: "(%value%, True), "
    reject: "(%value%, False), "
  unittest with a helper:
    path: tests/test_%snake_call%.py
    file: "class %PascalCall%Test(unittest.TestCase):\n    \"\"\"%id%\"\"\"\n\n    def attempt(self, number):\n        return self.service.%snake_call%({\"%snake_param%\": number})\n\n%cases%"
    case: "    %skip%def test_%snake_title%(self):\n        %body%\n"
    skip: "@unittest.skip('later')\n    "
    empty: self.assertTrue(True)
    accept: "self.assertEqual(self.attempt(%value%).status, \"accepted\")"
    reject: "self.assertEqual(self.attempt(%value%).status, \"rejected\")"
  vitest:
    path: src/%camelCall%.test.ts
    file: "describe%skip%(\"%id%\", () => {\n%cases%});\n"
    case: "  it(\"%title%\", async () => {\n    %body%\n  });\n"
    skip: .skip
    accept: "await expect(%camelCall%({ %camelParam%: %value% })).resolves.not.toThrow();"
    reject: "await expect(%camelCall%({ %camelParam%: %value% })).rejects.toThrow(RuleError);"
  jest table:
    path: src/%camelCall%.spec.js
    file: "test%skip%.each([\n%cases%])(\"%id%: $%camelParam%\", ({ %camelParam%, valid }) => {\n  %body%\n});\n"
    skip: .skip
    body: "expect(%camelCall%(%camelParam%).valid).toBe(valid);"
    accept: "  { %camelParam%: %value%, valid: true },\n"
    reject: "  { %camelParam%: %value%, valid: false },\n"
  node:test, positional:
    path: test/%camelCall%.mjs
    file: "%cases%"
    case: "test(\"%id% %title%\", %skip%() => {\n  %body%\n});\n"
    skip: "{ skip: true }, "
    accept: "assert.doesNotThrow(() => %camelCall%(%value%));"
    reject: "assert.throws(() => %camelCall%(%value%), RangeError);"
  junit, positional:
    path: src/test/java/%PascalCall%Test.java
    file: "class %PascalCall%Test {\n%cases%}\n"
    case: "  @Test %skip%\n  @Tag(\"%id%\")\n  void %camelTitle%() {\n    %body%\n  }\n"
    skip: "@Disabled(\"later\")"
    accept: "assertDoesNotThrow(() -> service.%camelCall%(%value%));"
    reject: "assertThrows(RuleViolation.class, () -> service.%camelCall%(%value%));"
  junit table with assertj:
    path: src/test/java/%PascalCall%Test.java
    file: "class %PascalCall%Test {\n  /** %id% */\n  @ParameterizedTest %skip%\n  @CsvSource({%cases%})\n  void decides(double %camelParam%, boolean allowed) {\n    %body%\n  }\n}\n"
    skip: "@Disabled"
    body: "var result = service.%camelCall%(%camelParam%);\n    assertThat(result.isAllowed()).isEqualTo(allowed);"
    accept: "\"%value%, true\", "
    reject: "\"%value%, false\", "
  testng with a builder:
    path: src/test/java/%PascalCall%Test.java
    file: "public class %PascalCall%Test {\n%cases%}\n"
    case: "  @Test(description = \"%id%\"%skip%)\n  public void %camelTitle%() {\n    %body%\n  }\n"
    skip: ", enabled = false"
    accept: "Request request = Request.builder().%camelParam%(%value%).build();\n    assertTrue(service.%camelCall%(request).isSuccess());"
    reject: "Request request = Request.builder().%camelParam%(%value%).build();\n    assertFalse(service.%camelCall%(request).isSuccess());"
  kotlin junit:
    path: src/test/kotlin/%PascalCall%Test.kt
    file: "package shop\n\nimport kotlin.test.Test\n\nclass %PascalCall%Test {\n%cases%}\n"
    case: "    %skip%@Test\n    fun `%id% %title%`() {\n        %body%\n    }\n\n"
    skip: "@Ignore\n    "
    accept: "assertTrue(service.%camelCall%(%camelParam% = %value%).isSuccess)"
    reject: "assertFailsWith<RuleViolation> { service.%camelCall%(%camelParam% = %value%) }"
  kotest:
    path: src/test/kotlin/%PascalCall%Spec.kt
    file: "class %PascalCall%Spec : FunSpec({\n%cases%})\n"
    case: "    %skip%test(\"%id% %title%\") {\n        %body%\n    }\n"
    skip: x
    accept: "%camelCall%(%camelParam% = %value%).status shouldBe Status.APPROVED"
    reject: "%camelCall%(%camelParam% = %value%).status shouldBe Status.REJECTED"
  go, positional:
    path: "%snake_call%_test.go"
    file: "package shop\n\n%cases%"
    case: "// %id%\nfunc Test%PascalCall%%PascalTitle%(t *testing.T) {\n\t%skip%%body%\n}\n\n"
    skip: "t.Skip(\"later\")\n\t"
    accept: "if err := %PascalCall%(%value%); err != nil {\n\t\tt.Fatal(err)\n\t}"
    reject: "if err := %PascalCall%(%value%); err == nil {\n\t\tt.Fatal(\"want an error\")\n\t}"
  go table with testify:
    path: "%snake_call%_test.go"
    file: "package shop\n\n// %id%\nfunc Test%PascalCall%(t *testing.T) {\n\tcases := []struct {\n\t\tname string\n\t\t%camelParam% float64\n\t\twantErr bool\n\t}{\n%cases%\t}\n\tfor _, tc := range cases {\n\t\tt.Run(tc.name, func(t *testing.T) {\n\t\t\t%skip%%body%\n\t\t})\n\t}\n}\n"
    skip: "t.SkipNow()\n"
    body: "_, err := svc.%PascalCall%(ctx, tc.%camelParam%)\n\t\t\tif tc.wantErr {\n\t\t\t\trequire.Error(t, err)\n\t\t\t\treturn\n\t\t\t}\n\t\t\trequire.NoError(t, err)"
    accept: "\t\t{name: \"%title%\", %camelParam%: %value%},\n"
    reject: "\t\t{name: \"%title%\", %camelParam%: %value%, wantErr: true},\n"
  xunit:
    path: Shop.Tests/%PascalCall%Tests.cs
    file: "namespace Shop.Tests;\n\npublic class %PascalCall%Tests\n{\n%cases%}\n"
    case: "    [Fact%skip%, Trait(\"Rule\", \"%id%\")]\n    public async Task %PascalTitle%()\n    {\n        %body%\n    }\n"
    skip: "(Skip = \"later\")"
    accept: "var result = await _sut.%PascalCall%Async(new Request { %PascalParam% = %value%m });\n        result.IsSuccess.Should().BeTrue();"
    reject: "var result = await _sut.%PascalCall%Async(new Request { %PascalParam% = %value%m });\n        result.IsSuccess.Should().BeFalse();"
  nunit table:
    path: Shop.Tests/%PascalCall%Tests.cs
    file: "[Category(\"%id%\")]%skip%\npublic class %PascalCall%Tests\n{\n%cases%    public void Decides(double %camelParam%, bool expected)\n    {\n        %body%\n    }\n}\n"
    skip: "[Ignore(\"later\")]"
    body: "Assert.That(_policy.Can%PascalCall%(%camelParam%), Is.EqualTo(expected));"
    accept: "    [TestCase(%value%, true)]\n"
    reject: "    [TestCase(%value%, false)]\n"
  mstest:
    path: Shop.Tests/%PascalCall%Tests.cs
    file: "namespace Shop\n{\n  [TestClass]\n  public class %PascalCall%Tests\n  {\n%cases%  }\n}\n"
    case: "    // %id%\n    [TestMethod%skip%]\n    public void %PascalTitle%()\n    {\n      %body%\n    }\n"
    skip: ", Ignore"
    accept: "Assert.IsNull(_sut.%PascalCall%(%camelParam%: %value%).Error);"
    reject: "Assert.ThrowsException<RuleException>(() => _sut.%PascalCall%(%camelParam%: %value%));"
  rspec with let:
    path: spec/%snake_call%_spec.rb
    file: "RSpec.%skip%describe Shop, \"%id%\" do\n  subject(:result) { shop.%snake_call%(%snake_param%: number) }\n\n%cases%end\n"
    case: "  context \"%title%\" do\n    let(:number) { %value% }\n\n    it \"decides\" do\n      %body%\n    end\n  end\n"
    skip: x
    accept: expect(result).to be_success
    reject: expect(result).not_to be_success
  minitest:
    path: test/%snake_call%_test.rb
    file: "class %PascalCall%Test < Minitest::Test\n%cases%end\n"
    case: "  # %id%\n  def test_%snake_title%\n    %skip%%body%\n  end\n"
    skip: "skip \"later\"\n    "
    accept: "assert @shop.%snake_call%(%snake_param%: %value%).ok?"
    reject: "assert_raises(Shop::Refused) { @shop.%snake_call%(%snake_param%: %value%) }"
  rust, beside the code:
    path: src/%snake_call%.rs
    file: "pub fn %snake_call%(%snake_param%: f64) -> Result<(), Error> {\n    if breaks(%snake_param%) { Err(Error::Limit) } else { Ok(()) }\n}\n\n#[cfg(test)]\nmod tests {\n%cases%}\n"
    case: "    /// %id%\n    #[test]%skip%\n    fn %snake_title%() {\n        %body%\n    }\n"
    skip: " #[ignore]"
    accept: "assert!(%snake_call%(%value%f64).is_ok());"
    reject: "assert_eq!(%snake_call%(%value%f64), Err(Error::Limit));"
  rstest table:
    path: tests/%snake_call%.rs
    file: "// %id%\n#[rstest]%skip%\n%cases%fn decides(#[case] %snake_param%: f64, #[case] fails: bool) {\n    %body%\n}\n"
    skip: " #[ignore = \"later\"]"
    body: "assert_eq!(shop().%snake_call%(%snake_param%).is_err(), fails);"
    accept: "#[case(%value%f64, false)]\n"
    reject: "#[case(%value%f64, true)]\n"
  phpunit:
    path: tests/%PascalCall%Test.php
    file: "<?php\n\nfinal class %PascalCall%Test extends TestCase\n{\n%cases%}\n"
    case: "    #[Group('%id%')]\n    public function test%PascalTitle%(): void\n    {\n        %skip%%body%\n    }\n"
    skip: "$this->markTestSkipped('later');\n        "
    accept: "$%camelParam% = %value%;\n        self::assertTrue($this->shop->%camelCall%($%camelParam%)->isAccepted());"
    reject: "$%camelParam% = %value%;\n        $this->expectException(Refused::class);\n        $this->shop->%camelCall%($%camelParam%);"
  pest:
    path: tests/%PascalCall%Test.php
    file: "<?php\n\n%cases%"
    case: "it('%id% %title%', function () {\n    %body%\n})%skip%;\n"
    skip: "->skip()"
    accept: "expect(%camelCall%(['%snake_param%' => %value%])->errors)->toBeEmpty();"
    reject: "expect(%camelCall%(['%snake_param%' => %value%])->errors)->not->toBeEmpty();"
