meter(ammeter).
meter(voltmeter).
meter(galvanometer).
meter(wattmeter).
