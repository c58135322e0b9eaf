# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline completion`: a script that completes commands, flags and knobs. The script holds
    # all of them, so that a press of Tab starts no Ruby.
    class CompletionCommand < Command
      KNOB_FLAGS = %w[--vary --set].freeze #: Array[String]

      # Each calls `_paceline_words COMMAND PREVIOUS CURRENT`, and falls back on file names.
      # No space follows a knob's name.
      SHELLS = {
        "bash" => <<~SH,
          _paceline() {
            local current=${COMP_WORDS[COMP_CWORD]} command=
            ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}
            COMPREPLY=($(compgen -W "$(_paceline_words "$command" "${COMP_WORDS[COMP_CWORD - 1]}" "$current")" -- "$current"))
            if [[ ${COMPREPLY[0]-} == *[=.] ]]; then compopt -o nospace; fi
          }
          complete -o default -F _paceline paceline
        SH
        "zsh" => <<~SH
          _paceline() {
            local command= found
            ((CURRENT > 2)) && command=${words[2]}
            found=($(_paceline_words "$command" "${words[CURRENT - 1]}" "$PREFIX"))
            if [[ ${found[1]-} == *[=.] ]]; then compadd -Q -S '' -- $found; else compadd -- $found || _files; fi
          }
          (($+functions[compdef])) || { autoload -Uz compinit && compinit; }
          compdef _paceline paceline
        SH
      }.freeze #: Hash[String, String]

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "completion bash|zsh", "Print a script that completes commands and flags"
        thor.long_desc <<~TEXT, wrap: false
          Save it, and source it from ~/.bashrc or ~/.zshrc. Save it again after an upgrade.

            paceline completion bash > ~/.paceline.bash
            paceline completion zsh > ~/.paceline.zsh
        TEXT
      end

      #: () -> void
      def run
        script = SHELLS[argument.to_s.downcase]
        raise InputError, "Name the shell: #{SHELLS.keys.join(" or ")}." unless script

        commands = Main.listed
        names = commands.keys.join(" ")
        cases = {"' '*" => names, "'help help '*" => names}
        cases["'completion completion '*"] = SHELLS.keys.join(" ")
        commands.each do |name, command|
          cases.merge!(cases_of(name, command.options.values.reject(&:hide)))
        end
        lines = cases.map { |pattern, words| "    #{pattern}) echo '#{words}' ;;" }
        $stdout.puts("_paceline_words() {", '  case "$1 $2 $3" in', lines, "  esac", "}", script)
      end

      private

      # `options` are the command's, as Thor has them.
      #
      #: (String, Array[untyped]) -> Hash[String, String]
      def cases_of(name, options)
        values = options.to_h do |option|
          switch = option.switch_name
          ["'#{name} #{switch} '*", KNOB_FLAGS.include?(switch) ? knobs : option.enum]
        end
        values["'#{name} '*' -'*"] = [*options.map(&:switch_name), "--help"]
        values.compact.transform_values { |words| words.join(" ") }
      end

      #: () -> Array[String]
      def knobs
        Knobs::Knob.names.map do |name|
          name.end_with?(".NAME") ? name.delete_suffix("NAME") : "#{name}="
        end
      end
    end
  end
end
