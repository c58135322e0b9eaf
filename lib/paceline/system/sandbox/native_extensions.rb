# frozen_string_literal: true

require "fileutils"

module Paceline
  module Sandbox
    # Builds the native extension of a gem that is pinned to a folder, in a copy of that folder.
    # Bundler does not compile such a gem, so an old build would be measured otherwise.
    class NativeExtensions
      BUILT = "**/*.{so,bundle,o}"

      # @rbs @confinement: Confinement
      # @rbs @launch: Launch
      # @rbs @home: String

      #: (Confinement, Launch, String) -> void
      def initialize(confinement, launch, home)
        @confinement = confinement
        @launch = launch
        @home = home
      end

      # The launch's pins, with each copy in place of its source. The path of a copy ends in the
      # path of its source.
      #
      #: () -> Hash[String, String]
      def pins
        @launch.pins.to_h { |name, pin| [name, native?(pin) ? build(name, pin) : pin] }
      end

      private

      #: (String) -> bool
      def native?(pin)
        return false unless pin.start_with?("/")

        Dir.glob("*.gemspec", base: pin).any? do |file|
          TextFile.peek(File.join(pin, file)).match?(/^[^#\n]*\.extensions\b/)
        end
      end

      #: (String, String) -> String
      def build(name, source)
        copy = File.join(@home, source)
        FileUtils.mkdir_p(copy)
        FileUtils.cp_r("#{source}/.", copy, dereference_root: true)
        FileUtils.rm_f(Dir.glob(BUILT, base: copy).map { |file| File.join(copy, file) })
        scripts = Dir.glob("ext/**/extconf.rb", base: copy)
        if scripts.empty?
          raise Error.new("#{name} in #{source} has an extension, " \
            "and no ext/**/extconf.rb to build it with.", code: :setup_failed,
            remedy: "Name a released version.")
        end

        scripts.each do |script|
          compile(name, source, File.dirname(File.join(copy, script)), File.join(copy, "lib"))
        end
        copy
      end

      #: (String, String, String, String) -> void
      def compile(name, source, dir, library)
        env = @launch.plain_environment.merge("TMPDIR" => @home)
        configure = [@launch.ruby.path, "extconf.rb"]
        install = ["make", "install", "sitearchdir=#{library}", "sitelibdir=#{library}"]
        [configure, install].each do |command|
          child = @confinement.spawn(command, env: env, dir: dir, log: "#{@home}.log")
          next if child.wait

          raise Error.new("#{name} in #{source} does not build with #{@launch.ruby}. " \
            "Fix it there.\n#{child.log.account}", code: :setup_failed)
        end
      end
    end
  end
end
