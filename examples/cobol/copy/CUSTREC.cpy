      * One customer's usage for the month.
       01  CUSTOMER-RECORD.
           05  CM-ID                   PIC 9(08).
           05  CM-PLAN-CODE            PIC X(03).
               88  PLAN-IS-BASIC       VALUE 'BAS'.
               88  PLAN-IS-PRO         VALUE 'PRO'.
           05  CM-USAGE                PIC S9(7)V99 COMP-3.
           05  CM-YEARS                PIC 9(02).
