# frozen_string_literal: true

# Makes Redmine 5% slower in one method. As the class is loaded, the method is defined
# again from its own source, with a loop that burns 5% of the CPU time since the last one.
module Plant
  METHOD = :user_setup
  CLOCK = "Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)"
  LOOP = "planted = #{CLOCK}; planted += 0.05 * [planted - ($planted || planted), 1].min; nil while ($planted = #{CLOCK}) < planted"

  TracePoint.new(:end) do |event|
    next unless event.path.end_with?("app/controllers/application_controller.rb") && event.self.method_defined?(METHOD)

    file, line = event.self.instance_method(METHOD).source_location
    first, *rest = File.readlines(file).drop(line - 1).take_while { |text| text != "  end\n" }
    event.self.class_eval("#{first.chomp}; #{LOOP}\n#{rest.join}end", file, line) # standard:disable Style/EvalWithLocation
  end.enable
end
