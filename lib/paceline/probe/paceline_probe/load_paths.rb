# frozen_string_literal: true

module PacelineProbe
  # Paceline's tracer does not see where `require` looks in vain, nor the links that it resolves.
  # That would slow a boot down many times over. This looks at the same places in a way that the
  # tracer sees. So a new file that `require` would find, or a changed link, counts as a change.
  module LoadPaths
    %i[realpath realdirpath].each do |name|
      Hooks.before(File.singleton_class, name) do |arguments|
        File.exist?(File.absolute_path(arguments[0], arguments[1]))
      end
    end

    # An older Ruby has no such event. It resolves links by itself, in a way that the tracer sees.
    if TracePoint.method_defined?(:eval_script)
      TracePoint.trace(:script_compiled) do |point|
        File.exist?(point.instruction_sequence.path) unless point.eval_script
      end
    end

    TracePoint.trace(:raise) do |point|
      error = point.raised_exception
      path = error.path if error.is_a?(LoadError)
      ["", ".rb", ".so"].each { |ending| File.exist?("#{path}#{ending}") } if path
    end

    # Cache::InputFinder knows this name. It makes an input of each folder below.
    at_exit { $LOAD_PATH.each { |folder| File.exist?("#{folder}/.paceline-load-path") } }
  end
end
