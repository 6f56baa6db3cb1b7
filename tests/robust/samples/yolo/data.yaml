nc: 2
val: [a, b]
names:
  0: diode
  1: resistor
