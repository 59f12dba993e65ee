domain: financial
