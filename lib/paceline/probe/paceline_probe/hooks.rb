# frozen_string_literal: true

module PacelineProbe
  # Patches a library's class when the app first opens it, so that the probe
  # never has to load one.
  module Hooks
    NAME = Module.instance_method(:name) #: UnboundMethod
    WAITING = {} #: Hash[String, ^(untyped) -> void]

    #: (String) { (untyped) -> void } -> void
    def self.on(name, &block)
      WAITING[name] = block
    end

    # Runs the block before each call of a method, with the arguments, which it
    # may change. `self` in the block is the receiver.
    #
    #: (untyped, *Symbol) { (Array[untyped]) [self: Object] -> void } -> void
    def self.before(owner, *names, &check)
      patch = Module.new #: untyped
      names.each do |name|
        patch.send(:define_method, name) do |*arguments, &block|
          instance_exec(arguments, &check)
          super(*arguments, &block) # steep:ignore
        end
        patch.send(:ruby2_keywords, name) if patch.respond_to?(:ruby2_keywords, true)
      end
      owner.prepend(patch)
    end

    TracePoint.new(:class) do |event|
      hook = WAITING.delete(NAME.bind(event.self).call)
      hook&.call(event.self)
    end.enable
  end
end
