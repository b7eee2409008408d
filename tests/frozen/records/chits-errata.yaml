record: 1
target: chits/errata
setup:
  full_campaign: true
  all_agree: true
  played: false
  played[A6]: true
  played[A10]: true
  played[C4]: true
  played[C7]: true
  fisher_die: 5
