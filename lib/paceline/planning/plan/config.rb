# frozen_string_literal: true

module Paceline
  module Plan
    # The keys of a config file, with those of the files that it extends.
    module Config
      # Keys that belong under `scenario:`.
      NESTED = %w[sign_in actions data].freeze #: Array[String]

      # A file that gives one key of a group inherits no key of that group.
      ALTERNATIVES = [
        %w[vary variants], %w[users rate], %w[rounds budget]
      ].freeze #: Array[Array[String]]

      class << self
        #: (String) -> Hash[String, Node]
        def read(file) = merged(file, [])

        private

        # `chain` holds the real paths of the files that extend this one.
        #
        #: (String, Array[String]) -> Hash[String, Node]
        def merged(file, chain)
          own = fields(file)
          inherited = inherited_keys(own.delete("extends"), file, chain)
          given = own.reject { |_, node| node.blank? }
          replaced = ALTERNATIVES.select { |group| group.intersect?(given.keys) }.flatten
          inherited.except(*own.keys, *replaced).merge(given)
        end

        #: (Node?, String, Array[String]) -> Hash[String, Node]
        def inherited_keys(link, file, chain)
          return {} if link.nil? || link.blank?

          chain = [*chain, File.realpath(file)]
          merged(parent(link, chain), chain)
        end

        #: (String) -> Hash[String, Node]
        def fields(file)
          root = Node.load(file)
          return {} unless root

          root.pairs.each do |key, _|
            next unless NESTED.include?(key.text)

            key.fail!("`#{key.text}` belongs under `scenario:`.",
              remedy: "Add that line, and indent this below it.")
          end
          root.fields(Experiment::KEYS)
        end

        #: (Node, Array[String]) -> String
        def parent(link, chain)
          link.fail!("`extends` takes one file. That one may extend another.") if link.list?
          if chain.size > Nesting::LIMIT
            link.fail!("`extends` goes more than #{Nesting::LIMIT} files deep.",
              remedy: "Merge some of them.")
          end

          typed = link.text.delete("\0").sub(%r{\A~(?=/)}) { Dir.home }
          path = File.absolute_path(typed, File.dirname(link.path))
          if File.directory?(path)
            link.fail!("#{path} is a folder.", remedy: "Name the config file in it.")
          elsif !File.file?(path)
            link.fail!("there is no file #{path}.",
              remedy: "Give its path from this file's folder.")
          elsif chain.include?(File.realpath(path))
            link.fail!("#{link.text} leads back to this file.", remedy: "Remove one `extends`.")
          end
          path
        end
      end
    end
  end
end
