# frozen_string_literal: true

module Paceline
  module Run
    # What run.json holds. docs/runs.md describes the keys.
    class Head < Record
      # @rbs!
      #   type note = [String, String]
      #   type boot_profile = Hash[String, Array[[String, Float, Float]]]

      FORMAT = 1

      #: (String) -> Head
      def self.read(dir)
        json = read_json(File.join(dir, "run.json"))
        format = json["format"] if json.is_a?(Hash)
        raise unreadable(dir) unless format.is_a?(Integer)

        if format > FORMAT
          raise InputError.new("#{dir} is a run of format #{format}, " \
            "and this Paceline reads up to #{FORMAT}.", code: :version_mismatch, file: dir,
            remedy: "Update Paceline.")
        end
        json["plan"].is_a?(Hash) ? new(json) : raise(unreadable(dir))
      rescue SystemCallError, JSON::ParserError
        raise unreadable(dir)
      end

      #: (String) -> InputError
      def self.unreadable(dir)
        if File.directory?(dir) && Dir.glob("rounds/*/round.json", base: dir).any?
          InputError.new("#{dir} is a damaged run: it has rounds, but no readable run.json.",
            code: :bad_run, file: dir, remedy: "Copy that file again.")
        else
          InputError.new("#{dir} is no run: it has no readable run.json.", code: :bad_run,
            file: dir, remedy: "Name a folder that Paceline wrote.")
        end
      end
      private_class_method :unreadable

      def command = raw("command") #: String
      def version = raw("paceline") #: String?
      def started_at = raw("started_at") #: String?
      def resumed_at = raw("resumed_at").to_a #: Array[String]
      def plan = StoredPlan.new(required("plan")) #: StoredPlan
      def host = HostFacts.new(raw("host")) #: HostFacts
      def hostname = raw("hostname") #: String?
      def ending = Ending.new(raw("ending") || {"status" => "cut off"}) #: Ending
      def notes = raw("notes").to_a #: Array[note]
      def shards = Place.list(raw("shards")) #: Array[Place]
      def counts = Counts.optional(raw("counts")) #: Counts?
      def old_boots = OldBoots.new(raw("old_boots")) #: OldBoots
      def sources = Sources::Stored.new(raw("sources")) #: Sources::Stored
      def invocation = raw("invocation") && Invocation.from(raw("invocation")) #: Invocation?

      #: () -> OldBoots::Failure?
      def old_boot_failure = OldBoots::Failure.optional(raw("old_boot_failure"))

      # Nil for a run of an older release, or one that has measured nothing itself.
      def time_spent = TimeSpent.optional(raw("time_spent")) #: TimeSpent?

      # The command that runs it again, for a shell.
      def repeat = raw("repeat") #: String?

      # False if the variants were not measured together.
      def paired? = raw("paired") != false #: bool

      # Measurements that were made elsewhere: by variant, the metrics of each value.
      def series = raw("series") #: Hash[String, Array[Hash[String, Float?]]]?

      # By variant, then by kind: each part of the boot with its seconds and megabytes.
      def boot_profiles = raw("boot_profiles").to_h #: Hash[String, boot_profile]

      # The facts that tell this machine from another.
      def machine = [hostname, host.system, host.cpu, host.cores] #: Array[String | Integer | nil]
    end
  end
end
