# frozen_string_literal: true

module Paceline
  module Import
    # Finds the result files that the command line names, and sorts them into cohorts.
    class Cohorts
      # A code and a message for each file that was left out.
      attr_reader :notes #: Array[Array[String]]

      # @rbs @groups: Hash[String, Array[ResultFile]]
      # @rbs @keys: Array[String]?
      # @rbs @by_folder: bool
      # @rbs @seen: Hash[String, String]

      # Without `keys`, several folders are a cohort each.
      #
      #: (Array[String], Array[String]?) -> void
      def initialize(paths, keys)
        @keys = keys
        @notes = []
        @seen = {}
        paths = subfolders(paths.fetch(0)) if paths.size == 1
        @by_folder = keys.nil? && paths.size > 1 && paths.all? { |path| File.directory?(path) }
        @groups = paths.uniq.to_h { |path| [path, read(path)] }
        check
      end

      # By name, in the order of the folders, or else of the names.
      #
      #: () -> Hash[String, Array[ResultFile]]
      def to_h = @by_folder ? by_folder : by_keys

      # The settings that the cohorts are named by.
      #
      #: () -> Array[String]
      def keys = @by_folder ? [] : (@keys || files.fetch(0).cohort_keys).map { |key| known(key) }

      private

      #: () -> Hash[String, Array[ResultFile]]
      def by_folder
        names = Combination.labels(@groups.keys.map { |dir| File.absolute_path(dir) })
        names.zip(@groups.values).to_h { |name, all| [name, all.to_a] }
      end

      #: () -> Hash[String, Array[ResultFile]]
      def by_keys
        varied = keys.select { |key| files.map { |file| file.facts[key] }.uniq.size > 1 }
        shown = varied.empty? ? keys.first(1) : varied
        cohorts = files.group_by { |file| label(file, shown) }
        cohorts.sort_by { |name, _| name.gsub(/\d+/) { |digits| digits.rjust(24, "0") } }.to_h
      end

      #: () -> Array[ResultFile]
      def files = @groups.values.flatten

      #: (String) -> Array[String]
      def json_in(dir)
        Dir.children(dir).grep(/\A[^.].*\.json\z/i).sort.map { |name| File.join(dir, name) }
      end

      # A folder that holds only folders of results stands for those.
      #
      #: (String) -> Array[String]
      def subfolders(path)
        return [path] unless File.directory?(path) && json_in(path).grep_v(/process_output/).empty?

        children = Dir.children(path).sort.map { |name| File.join(path, name) }
        inner = children.select { |dir| File.directory?(dir) && json_in(dir).any? }
        inner.empty? ? [path] : inner
      end

      #: (String) -> Array[ResultFile]
      def read(path)
        paths = File.directory?(path) ? json_in(path) : [path]
        paths = Dir.glob(path) if !File.exist?(path) && Dir.glob(path).any?
        paths.filter_map { |one| usable(one, ResultFile.read(one)) }
      end

      #: (String, ResultFile?) -> ResultFile?
      def usable(path, file)
        return leave_out(path, "is no result file") unless file
        return leave_out(path, "holds no requests") unless file.throughput.positive?

        original = @seen[file.digest]
        return leave_out(path, "holds the same result as #{original}") if original

        @seen[file.digest] = path
        file
      end

      #: (String, String) -> nil
      def leave_out(path, reason)
        notes << ["file_left_out", "#{path} #{reason}, and does not count."]
        nil
      end

      #: () -> void
      def check
        empty, = @groups.find { |_, found| found.empty? }
        if empty && (@by_folder || files.empty?)
          reason = " #{notes.fetch(-1).last}" if notes.any?
          raise InputError.new("There is no result of Rails Ruby Bench or RSB in " \
            "#{empty}.#{reason}", code: :not_found,
            remedy: "Name their JSON files, or their folders.")
        end

        one, other = files.uniq(&:tool)
        if one && other
          raise InputError.new("#{one.path} is from #{one.tool} and #{other.path} " \
            "from #{other.tool}.", code: :bad_file, remedy: "Import each kind alone.")
        end
      end

      # A file may lack a key that others have, as with a variable that was not set.
      #
      #: (String) -> String
      def known(key)
        names = files.flat_map { |file| file.facts.keys }.uniq
        found = names.include?(key) ? key : names.find { |name| name.casecmp?(key) }
        return found || key if found || !@keys

        raise InputError.new("--cohorts-by: no file has `#{key}` in its settings or environment.",
          code: :bad_value, flag: "--cohorts-by", remedy: Spelling.hint(key, names))
      end

      #: (ResultFile, Array[String]) -> String
      def label(file, keys)
        keys.map do |key|
          value = file.facts[key]
          "#{key}=#{value.nil? ? "unset" : value.to_s.strip}"
        end.join(",")
      end
    end
  end
end
