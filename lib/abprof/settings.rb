# frozen_string_literal: true

module ABProf
  # A setting that is out of range.
  class BadSetting < Paceline::InputError; end

  # The settings of one comparison. There is one for each of ABProf::PROPERTIES.
  class Settings
    attr_accessor :pvalue #: Float
    attr_accessor :burnin #: Integer
    attr_accessor :min_trials #: Integer
    attr_accessor :max_trials #: Integer
    attr_accessor :iters_per_trial #: Integer
    attr_accessor :bare #: boolish
    attr_accessor :static_order #: bool
    attr_accessor :fail_on_divergence #: boolish
    attr_accessor :debug #: boolish

    #: () -> void
    def initialize
      @pvalue = 0.05
      @burnin = 10
      @min_trials = 1
      @max_trials = 20
      @iters_per_trial = 10
      @bare = false
      @static_order = false
    end

    #: () -> void
    def check
      {burnin: 0, min_trials: 0, max_trials: 1, iters_per_trial: 1}.each do |name, least|
        value = public_send(name)
        next if value.is_a?(Integer) && value >= least

        raise BadSetting, "#{name} is #{value.inspect}. Give a whole number from #{least}."
      end
      return if pvalue.is_a?(Numeric) && pvalue.positive? && pvalue <= 1

      raise BadSetting, "pvalue is #{pvalue.inspect}. Give a fraction such as 0.05."
    end
  end
end
