# frozen_string_literal: true

# Reads a plan from the text of a paceline.yml and from flags.
module Plans
  def plan(yaml = nil, single: false, **flags)
    write("paceline.yml", yaml) if yaml
    Paceline::Plan::Experiment.new(tmp, flags.transform_keys(&:to_s), single: single)
  end

  def assert_refused(*parts, &)
    message = assert_raises(Paceline::InputError, &).message
    parts.each { |part| assert_match part, message }
  end
end
