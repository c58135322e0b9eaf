# frozen_string_literal: true

module Paceline
  module Ci
    # Chooses the two variants of a job: the checkout, and the commit that it forked from.
    class JobVariants
      # @rbs @repository: Sandbox::Repository
      # @rbs @service: Service
      # @rbs @progress: Experiment::Progress

      #: (String, Service, Experiment::Progress) -> void
      def initialize(dir, service, progress)
        unless File.directory?(dir)
          raise InputError.new("There is no folder #{dir}.", code: :not_found, file: dir,
            remedy: "Name the app's folder, and the branch with --base.")
        end

        @repository = Sandbox::Repository.new(dir)
        @service = service
        @progress = progress
      end

      # In the form that --variant takes. `target` is the branch to merge into.
      #
      #: (?target: String?, ?command: String?, ?build: String?) -> Array[String]
      def variants(target: nil, command: nil, build: nil)
        paths = CommandPaths.new(@repository, ENV.to_h)
        paths.check("--command", command) if command
        paths.check("--build", build) if build
        base = MergeBase.new(@repository, @progress)
        commit, role = base.find(target, @service)
        @progress.say(Figures.printable("The base is #{commit[0, 10]}, #{role}."))
        head = (command && !base.changed?) ? "HEAD" : "."
        ["base:ref=#{commit}", "head:ref=#{head}"]
      end
    end
  end
end
