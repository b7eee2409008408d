# A made-up turn 6. Every other nation has placed, and Germany has 30 PFs to go.
scene: last-placement
score: score(Germany)
target: defined(winner) and winner == Germany

pf:
  USA: {Austria: 1, Poland: 6, Czechoslovakia: 4, Britain: 5}
  France: {Rhineland: 7, Poland: 3, Czechoslovakia: 2, Italy: 5}
  Britain: {Baltic States: 4, Poland: 5, Romania: 2, USA: 5}
  Russia: {Baltic States: 6, Romania: 8, Germany: 5}
  Germany: {Rhineland: 6, Austria: 4, Czechoslovakia: 3, Poland: 2, Russia: 3, Italy: 1}

held:
  USA: {France: Understanding, Russia: Understanding}
  France: {Alsace-Lorraine: Control, Britain: Understanding, Czechoslovakia: Understanding}
  Britain: {France: Understanding, Czechoslovakia: Understanding, Austria: Understanding}
  Russia: {France: Understanding, Britain: Understanding}
  Germany: {France: Understanding, Britain: Understanding}
