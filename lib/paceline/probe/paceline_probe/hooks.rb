# frozen_string_literal: true

module PacelineProbe
  # Patches a library's class when the app first opens it, so that the probe
  # never has to load one.
  module Hooks
    NAME = Module.instance_method(:name) #: UnboundMethod
    WAITING = {} #: Hash[String, Array[^(untyped) -> void]]

    #: (String) { (untyped) -> void } -> void
    def self.on(name, &block)
      (WAITING[name] ||= []) << block
    end

    # Runs the block before each call of a method, with the arguments, which it
    # may change. `self` in the block is the receiver.
    #
    #: (untyped, *Symbol) { (Array[untyped]) [self: Object] -> void } -> void
    def self.before(owner, *names, &check)
      wrap(owner, names, check, nil)
    end

    # The same after each call that returns.
    #
    #: (untyped, *Symbol) { (Array[untyped]) [self: Object] -> void } -> void
    def self.after(owner, *names, &check)
      wrap(owner, names, nil, check)
    end

    #: (untyped, Array[Symbol], untyped, untyped) -> void
    def self.wrap(owner, names, first, last)
      patch = Module.new #: untyped
      names.each do |name|
        patch.send(:define_method, name) do |*arguments, &block|
          instance_exec(arguments, &first) if first
          result = super(*arguments, &block) # steep:ignore
          instance_exec(arguments, &last) if last
          result
        end
        patch.send(:ruby2_keywords, name) if patch.respond_to?(:ruby2_keywords, true)
      end
      owner.prepend(patch)
    end

    TracePoint.new(:class) do |event|
      opened = event.self
      WAITING.delete(NAME.bind(opened).call)&.each { |hook| hook.call(opened) }
    end.enable
  end
end
