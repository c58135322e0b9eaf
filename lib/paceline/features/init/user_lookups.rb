# frozen_string_literal: true

require "prism"

module Paceline
  module Init
    # Reads an app's source for the places where it finds its current user.
    class UserLookups
      SOURCES = "{app/controllers,app/helpers,lib}/**/*.rb"
      CLUE = /session\[|cookies|http_token/
      STORE = /\A(?:request\.)?(session|cookies(?:\.signed|\.encrypted)?)\z/
      FINDER = /\A(?:find|where|find_by(?:_(?<column>[a-z_]+))?)!?\z/
      TOKEN_READER = /\Aauthenticate_(?:or_request_)?with_http_token\z/

      # Code in these files runs for every request.
      SHARED = %r{application_controller|base_controller|/concerns/|_helper|\Alib/}

      # A sign-in that is half done, or that belongs to another person.
      NOT_THE_USER = /two_?fa|2fa|mfa|otp|pending|reset|recover|regist|invit|impersonat|guest/i

      # @rbs! type node = untyped

      # @rbs @trees: Array[node]

      #: (String) -> void
      def initialize(dir)
        files = Dir.glob(SOURCES, base: dir).sort_by { |file| [file.match?(SHARED) ? 0 : 1, file] }
        sources = files.map { |file| TextFile.peek(File.join(dir, file)) }.grep(CLUE)
        @trees = sources.map { |source| Prism.parse(source).value }
      end

      # The likeliest first. A token is for an API, so it comes after what browsers use.
      #
      #: () -> Array[UserLookup]
      def to_a
        methods = @trees.flat_map { |tree| all(tree, Prism::DefNode) }
        found = methods.flat_map do |method|
          all(method, Prism::CallNode).filter_map { |call| lookup(call, method) }
        end
        found.uniq! { |lookup| [lookup.model, lookup.store, lookup.readers] }
        found.partition { |lookup| lookup.store != "token" }.flatten
      end

      private

      #: (node, node) -> Array[node]
      def all(node, kind)
        below = node.compact_child_nodes.flat_map { |child| all(child, kind) }
        node.is_a?(kind) ? [node, *below] : below
      end

      #: (node, node) -> UserLookup?
      def lookup(call, method)
        finder = FINDER.match(call.name.to_s)
        model = model(call)
        argument = call.arguments&.arguments&.first
        return unless finder && model && argument

        conditions(argument, finder[:column] || "id").each do |column, value|
          store, key = origin(value, method)
          next if store.nil? || key.nil? || key.match?(NOT_THE_USER)

          return UserLookup.new(model, store, {key => column}.merge(companions(store, key)))
        end
        nil
      end

      # The constant at the start of a chain such as `User.active.find`.
      #
      #: (node) -> String?
      def model(call)
        start = call
        start = start.receiver while start.is_a?(Prism::CallNode)
        named = start.is_a?(Prism::ConstantReadNode) || start.is_a?(Prism::ConstantPathNode)
        start.slice.delete_prefix("::") if named
      end

      # The value that a finder wants for each column.
      #
      #: (node, String) -> Hash[String, node]
      def conditions(argument, column)
        return {column => argument} unless argument.is_a?(Prism::KeywordHashNode)

        pairs = argument.elements.grep(Prism::AssocNode).select { |pair| name(pair.key) }
        pairs.to_h { |pair| [name(pair.key).to_s, pair.value] }
      end

      # The store and the key that a value comes from, also by way of a local variable.
      #
      #: (node, node) -> [String?, String?]
      def origin(value, method)
        value = value.value if value.is_a?(Prism::ImplicitNode)
        value = value.receiver if value.is_a?(Prism::CallNode) && value.name == :to_s
        return place(value, :[]) unless value.is_a?(Prism::LocalVariableReadNode)

        write = all(method, Prism::LocalVariableWriteNode).find { _1.name == value.name }
        return place(write.value, :[]) if write

        reads_token = all(method, Prism::CallNode).any? { _1.name.match?(TOKEN_READER) }
        reads_token ? ["token", "token"] : [nil, nil]
      end

      # The store and the key of `session[:key]` or `session[:key] = value`.
      #
      #: (node, Symbol) -> [String?, String?]
      def place(node, operator)
        return [nil, nil] unless node.is_a?(Prism::CallNode) && node.name == operator

        store = node.receiver&.slice.to_s.sub(".permanent", "")[STORE, 1]
        [store, name(node.arguments&.arguments&.first)]
      end

      # What the app puts beside the key when it signs a user in, such as a session token.
      #
      #: (String, String) -> Hash[String, String]
      def companions(store, key)
        blocks = @trees.flat_map { |tree| all(tree, Prism::StatementsNode) }
        blocks.each do |block|
          calls = stored_calls(block, store)
          record = calls.delete(key)&.receiver&.slice
          beside = calls.select { |_, call| call.receiver.slice == record }
          return beside.transform_values { |call| call.name.to_s } if beside.any?
        end
        {}
      end

      # The statements like `session[:key] = user.method`, by key.
      #
      #: (node, String) -> Hash[String, node]
      def stored_calls(block, store)
        calls = {} #: Hash[String, node]
        block.body.each do |statement|
          target, key = place(statement, :[]=)
          next unless target == store && key

          value = statement.arguments.arguments.last
          plain = value.is_a?(Prism::CallNode) && value.receiver && value.arguments.nil?
          calls[key] = value if plain
        end
        calls
      end

      #: (node) -> String?
      def name(node)
        literal = node.is_a?(Prism::SymbolNode) || node.is_a?(Prism::StringNode)
        node.unescaped[/\A[A-Za-z_]\w*\z/] if literal
      end
    end
  end
end
