       IDENTIFICATION DIVISION.
       PROGRAM-ID. BILLING.
      * Prices each customer's usage, and writes one bill for each.
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT CUSTOMERS ASSIGN TO CUSTIN
               FILE STATUS IS WS-FILE-STATUS.
           SELECT BILLS ASSIGN TO BILLOUT.
       DATA DIVISION.
       FILE SECTION.
       FD  CUSTOMERS.
       COPY CUSTREC.
       FD  BILLS.
       01  BILL-RECORD.
           05  BILL-CUSTOMER           PIC 9(08).
           05  BILL-AMOUNT             PIC S9(7)V99.
           05  BILL-REVIEW-FLAG        PIC X.
       WORKING-STORAGE SECTION.
       01  WS-FILE-STATUS              PIC XX.
       01  WS-EOF-FLAG                 PIC X VALUE 'N'.
           88  WS-EOF                  VALUE 'Y'.
       01  WS-BASE-AMT                 PIC S9(7)V99 COMP-3.
       01  WS-TAX-RATE                 PIC V999 VALUE 0.190.
       PROCEDURE DIVISION.
       000-MAIN.
           OPEN INPUT CUSTOMERS OUTPUT BILLS
           PERFORM UNTIL WS-EOF
               READ CUSTOMERS
                   AT END SET WS-EOF TO TRUE
                   NOT AT END PERFORM 100-PRICE THRU 200-BILL
               END-READ
           END-PERFORM
           CLOSE CUSTOMERS BILLS
           GOBACK.
       100-PRICE.
           MOVE 'N' TO BILL-REVIEW-FLAG
           EVALUATE TRUE
               WHEN PLAN-IS-BASIC
                   COMPUTE WS-BASE-AMT = CM-USAGE * 0.15
               WHEN PLAN-IS-PRO
                   COMPUTE WS-BASE-AMT = (CM-USAGE * 0.10) + 9.99
               WHEN OTHER
                   MOVE ZERO TO WS-BASE-AMT
                   MOVE 'Y' TO BILL-REVIEW-FLAG
           END-EVALUATE
           IF CM-YEARS >= 5 AND WS-BASE-AMT > 50
               SUBTRACT 5 FROM WS-BASE-AMT.
       200-BILL.
           COMPUTE BILL-AMOUNT ROUNDED = WS-BASE-AMT * (1 + WS-TAX-RATE)
               ON SIZE ERROR MOVE 'Y' TO BILL-REVIEW-FLAG
           END-COMPUTE
           MOVE CM-ID TO BILL-CUSTOMER
           WRITE BILL-RECORD.
