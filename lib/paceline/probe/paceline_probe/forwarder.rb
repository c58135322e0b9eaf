# frozen_string_literal: true

module PacelineProbe
  # Keeps one prepended method safe from alias chains.
  #
  # A library that wraps a method takes hold of it, with `alias` or `instance_method`, and defines
  # it anew. What it holds is then the prepended method, whose `super` calls the new definition,
  # and so on without end. So a forwarder stands in front. When the method is defined anew, the
  # forwarder that the library holds is pointed at the old definition, and another takes its place.
  class Forwarder
    # By class or module, and by the method's name.
    ALL = {} #: Hash[Module, Hash[Symbol, Array[Forwarder]]]
    ALL.compare_by_identity

    # Tells the forwarders of a class that a method was defined.
    module Methods
      private

      #: (Symbol) -> void
      def method_added(name)
        Forwarder.defined(self, name)
        super # steep:ignore
      end
    end

    # The same for a singleton class.
    module SingletonMethods
      private

      #: (Symbol) -> void
      def singleton_method_added(name)
        Forwarder.defined(singleton_class, name)
        super # steep:ignore
      end
    end

    # @rbs @owner: untyped
    # @rbs @name: Symbol
    # @rbs @private: bool
    # @rbs @front: untyped
    # @rbs @definition: UnboundMethod?
    # @rbs @target: Array[UnboundMethod?]
    # @rbs @removed: bool?

    #: (untyped, Symbol) -> void
    def self.defined(owner, name)
      ALL.dig(owner, name)&.each(&:redefined)
    end

    #: (untyped, Symbol, bool) -> void
    def initialize(owner, name, private)
      @owner = owner
      @name = name
      @private = private
      @front = Module.new
      owner.send(:prepend, @front)
      owner.singleton_class? ? owner.send(:include, SingletonMethods) : owner.extend(Methods)
      ((ALL[owner] ||= {})[name] ||= []) << self
      define
    end

    #: () -> void
    def redefined
      @target[0] ||= @definition || inherited_definition
      define unless @removed
    end

    #: () -> void
    def remove
      @removed = true
      @front.send(:remove_method, @name)
    end

    private

    #: () -> void
    def define
      target = @target = [] #: Array[UnboundMethod?]
      # An alias of itself keeps Ruby from warning of the redefinition.
      @front.send(:alias_method, @name, @name) if defines?(@front)
      @front.send(:define_method, @name) do |*arguments, &block|
        old = target[0]
        old ? old.bind(self).call(*arguments, &block) : super(*arguments, &block) # steep:ignore
      end
      @front.send(:ruby2_keywords, @name) if @front.respond_to?(:ruby2_keywords, true)
      @front.send(:private, @name) if @private
      @definition = definition
    end

    # The method behind all that are prepended, if there is one yet.
    #
    #: () -> UnboundMethod?
    def definition
      prepended = @owner.ancestors.take_while { |ancestor| !ancestor.equal?(@owner) }
      layers = prepended.select { |ancestor| defines?(ancestor) }
      layers.reduce(@owner.instance_method(@name)) { |method, _| method&.super_method }
    end

    # For a method that came later, with a module that the class included.
    #
    #: () -> UnboundMethod?
    def inherited_definition
      behind = @owner.ancestors.drop_while { |ancestor| !ancestor.equal?(@owner) }.drop(1)
      behind.find { |ancestor| defines?(ancestor) }&.instance_method(@name)
    end

    #: (Module) -> bool
    def defines?(ancestor)
      (ancestor.instance_methods(false) + ancestor.private_instance_methods(false)).include?(@name)
    end
  end
end
