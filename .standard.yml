ruby_version: 3.1
ignore:
  # The probe has to parse on Ruby 2.3, and must not name what it has not loaded.
  - "lib/paceline/probe/**/*":
    - Style/ArgumentsForwarding
    - Style/HashExcept
    - Style/RedundantBegin
    - Performance/BindCall
    - Performance/RegexpMatch
