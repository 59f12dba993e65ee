terms:
  BILL-AMOUNT: {displayName: the amount billed, javaName: amountBilled}
  BILL-REVIEW-FLAG: {displayName: the review flag}
  CM-PLAN-CODE: {displayName: the customer's plan}
  CM-USAGE: {displayName: usage}
  CM-YEARS: {displayName: the number of years as a customer}
  PLAN-IS-BASIC: {displayName: the plan is Basic}
  PLAN-IS-PRO: {displayName: the plan is Pro}
  WS-BASE-AMT: {displayName: the base amount, description: Before tax.}
  WS-TAX-RATE: {displayName: the tax rate}
