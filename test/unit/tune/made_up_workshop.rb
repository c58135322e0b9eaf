# frozen_string_literal: true

require_relative "../helpers/made_up_subject"

# Makes subjects whose time and memory are a known function of their knobs, on a made-up clock.
class MadeUpWorkshop
  # An app on one process of three threads, whose boot takes `BOOT` seconds.
  class App < MadeUpSubject
    BOOT = 5.0
    STAT = {heap_available_slots: 500_000, heap_allocated_pages: 1200, malloc_increase_bytes_limit: 16 << 20}.freeze

    attr_reader :launch

    def initialize(variant, workshop, &truth)
      @launch = workshop.launch
      @truth = ->(round) { truth.call(variant.to_h.fetch("knobs"), variant.name, round, @served) }
      super(variant.name, workshop.time, []) { |_, round| @truth.call(round).fetch(:ms) }
    end

    def prepare = nil

    def start(round)
      super
      @time.now += BOOT
    end

    def facts = {"warmup" => true}

    def ask(_question) = [{"ruby" => RUBY_VERSION, "stat" => STAT, "profile" => {collections: [{reason: :newobj}]}}]

    def observe
      super.tap do |seen|
        seen.memory_mb = @truth.call(@round).fetch(:mb)
        seen.facts = seen.facts.merge("cluster" => false, "preload" => false)
      end
    end
  end

  attr_reader :plan, :time, :launch, :progress

  # The block is given a variant's knobs, its name, the round and the slices since the boot, and answers with `ms:` and `mb:`.
  def initialize(plan, &truth)
    @plan = plan
    @truth = truth
    @time = MadeUpSubject::Time.new(0.0)
    @launch = Paceline::Sandbox::Launch.new(plan.app.dir, {})
    @progress = Paceline::Experiment::Progress.new(StringIO.new)
  end

  def notes = []

  def subject(variant) = App.new(variant, self, &@truth)
end
