# frozen_string_literal: true

# The interface of the EnvMem gem. It runs inside users' apps, so it loads nothing
# until a dump is to be read, and then only the few files that do that.
module EnvMem
  # Writes GC.stat. Where Ruby has size pools, their figures follow as comments.
  #
  #: (String) -> Integer
  def self.dump_to_file(filename)
    text = GC.stat.inspect
    if GC.respond_to?(:stat_heap)
      text += "\n# RUBY_VERSION #{RUBY_VERSION}\n# GC.stat_heap #{GC.stat_heap.inspect}\n"
    end
    File.write(filename, text)
  end

  # Shell lines that export the variables which the dump's Ruby reads. Raises
  # Paceline::InputError for a text that is no dump.
  #
  #: (String) -> String
  def self.gc_stat_to_shell(text)
    %w[error input_error].each { |file| require_relative "paceline/support/#{file}" }
    %w[variables dump].each { |file| require_relative "paceline/features/memory/#{file}" }
    Paceline::Memory::Dump.new(text).to_shell
  end
end
