# frozen_string_literal: true

target :lib do
  check "lib"
  signature "sig"

  library "cgi", "csv", "did_you_mean", "digest", "etc", "fileutils", "forwardable", "io-console", "json", "open3", "optparse", "pathname",
    "securerandom", "shellwords", "socket", "stringio", "time", "tmpdir", "uri", "yaml", "zlib"

  # Code that crashes Steep would otherwise pass unchecked.
  configure_code_diagnostics(Steep::Diagnostic::Ruby.default.merge(Steep::Diagnostic::Ruby::UnexpectedError => :error))
end
