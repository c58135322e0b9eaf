# frozen_string_literal: true

module Paceline
  module Plan
    # The keys of a config file, with those of the files that it extends.
    module Config
      NESTED = %w[sign_in actions data].freeze #: Array[String]

      # Of each group, a file that gives one key inherits none.
      RIVALS = [%w[vary variants], %w[users rate], %w[rounds budget]].freeze #: Array[Array[String]]

      class << self
        #: (String) -> Hash[String, Node]
        def read(file) = merged(file, [])

        private

        # `heirs` are the real paths of the files that led here.
        #
        #: (String, Array[String]) -> Hash[String, Node]
        def merged(file, heirs)
          own = fields(file)
          link = own.delete("extends")
          seen = link ? [*heirs, File.realpath(file)] : heirs
          inherited = (link && !link.blank?) ? merged(base(link, seen), seen) : {} #: Hash[String, Node]
          given = own.keys.reject { |key| own.fetch(key).blank? }
          inherited.except(*own.keys, *RIVALS.select { |group| group.intersect?(given) }.flatten).merge(own.slice(*given))
        end

        #: (String) -> Hash[String, Node]
        def fields(file)
          root = Node.load(file) or return {}
          root.pairs.each do |key, _|
            key.fail!("`#{key.text}` belongs under `scenario:`. Add that line, and indent this below it.") if NESTED.include?(key.text)
          end
          root.fields(Experiment::KEYS)
        end

        #: (Node, Array[String]) -> String
        def base(link, seen)
          link.fail!("`extends` takes one file. That one may extend another.") if link.list?
          link.fail!("`extends` goes more than #{Nesting::LIMIT} files deep. Merge some of them.") if seen.size > Nesting::LIMIT
          path = File.absolute_path(link.text.delete("\0").sub(%r{\A~(?=/)}) { Dir.home }, File.dirname(link.path))
          link.fail!("#{path} is a folder. Name the config file in it.") if File.directory?(path)
          link.fail!("there is no file #{path}. Give its path from this file's folder.") unless File.file?(path)
          link.fail!("#{link.text} leads back to this file. Remove one `extends`.") if seen.include?(File.realpath(path))
          path
        end
      end
    end
  end
end
