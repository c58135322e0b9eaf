# frozen_string_literal: true

require_relative "forwarder"

module PacelineProbe
  # Patches a library's class when the app first opens it, so that the probe
  # never has to load one.
  module Hooks
    NAME = Module.instance_method(:name) #: UnboundMethod
    WAITING = {} #: Hash[String, Array[^(untyped) -> void]]

    OPENINGS = TracePoint.new(:class) do |event|
      opened = event.self
      WAITING.delete(NAME.bind(opened).call)&.each { |hook| hook.call(opened) }
    end #: TracePoint

    # A class that was loaded before the probe is patched at once.
    #
    #: (String) { (untyped) -> void } -> void
    def self.on(name, &block)
      found = loaded(name)
      return yield(found) if found

      (WAITING[name] ||= []) << block
      OPENINGS.enable unless OPENINGS.enabled?
    end

    # Prepends a module whose methods call `super`. Unlike a plain `prepend`, it
    # lets the app wrap the same methods by aliases, before or after.
    #
    #: (untyped, Module) -> Array[Forwarder]
    def self.patch(owner, methods)
      owner.send(:prepend, methods)
      hidden = methods.private_instance_methods(false)
      names = methods.instance_methods(false) + hidden
      names.map { |name| Forwarder.new(owner, name, hidden.include?(name)) }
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

    # Runs the block before each call of a method, until it answers true. Then the hook is gone.
    #
    #: (untyped, Symbol) { (Array[untyped]) [self: Object] -> boolish } -> void
    def self.until_true(owner, name, &check)
      forwarders = [] #: Array[Forwarder]
      methods = Module.new #: untyped
      first = proc do |arguments|
        next unless instance_exec(arguments, &check)

        # Of several threads, only one gets it.
        forwarder = forwarders.pop or next
        forwarder.remove
        methods.send(:remove_method, name)
      end
      forwarders.concat(wrap(owner, [name], first, nil, methods))
    end

    #: (untyped, Array[Symbol], untyped, untyped, ?untyped) -> Array[Forwarder]
    def self.wrap(owner, names, first, last, methods = Module.new)
      names.each do |name|
        methods.send(:define_method, name) do |*arguments, &block|
          instance_exec(arguments, &first) if first
          result = super(*arguments, &block) # steep:ignore
          instance_exec(arguments, &last) if last
          result
        end
        methods.send(:ruby2_keywords, name) if methods.respond_to?(:ruby2_keywords, true)
      end
      patch(owner, methods)
    end

    # It sets off no autoload.
    #
    #: (String) -> untyped
    def self.loaded(name)
      found = Object #: untyped
      name.split("::").each do |part|
        return nil if found.autoload?(part) || !found.const_defined?(part, false)

        found = found.const_get(part, false)
      end
      found
    end
  end
end
