from ruleward.cli.main import script

script()
