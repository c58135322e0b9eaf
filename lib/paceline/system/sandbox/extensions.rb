# frozen_string_literal: true

require "fileutils"

module Paceline
  module Sandbox
    # Bundler does not compile a gem that it takes from a folder, so an earlier build
    # that lies there would be measured. Such a gem is built anew, in a copy.
    class Extensions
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

      # The launch's pins, with the copies in place of their sources. A copy's path ends in its source's.
      #
      #: () -> Hash[String, String]
      def pins = @launch.pins.to_h { |name, pin| [name, (pin.start_with?("/") && native?(pin)) ? build(name, pin) : pin] }

      private

      #: (String) -> bool
      def native?(source) = Dir.glob("*.gemspec", base: source).any? { |file| TextFile.peek(File.join(source, file)).match?(/^[^#\n]*\.extensions\b/) }

      #: (String, String) -> String
      def build(name, source)
        copy = File.join(@home, source)
        FileUtils.mkdir_p(copy)
        FileUtils.cp_r("#{source}/.", copy, dereference_root: true)
        FileUtils.rm_f(Dir.glob(BUILT, base: copy).map { |file| File.join(copy, file) })
        scripts = Dir.glob("ext/**/extconf.rb", base: copy)
        raise Error, "#{name} in #{source} has an extension, and no ext/**/extconf.rb to build it with. Name a released version." if scripts.empty?

        scripts.each { |script| compile(name, source, File.dirname(File.join(copy, script)), File.join(copy, "lib")) }
        copy
      end

      #: (String, String, String, String) -> void
      def compile(name, source, dir, library)
        [[@launch.ruby.path, "extconf.rb"], ["make", "install", "sitearchdir=#{library}", "sitelibdir=#{library}"]].each do |command|
          env = @launch.plain_environment.merge("TMPDIR" => @home)
          child = @confinement.spawn(command, env: env, dir: dir, log: "#{@home}.log")
          raise Error, "#{name} in #{source} does not build with #{@launch.ruby}. Mend it there.\n#{child.log.account}" unless child.wait
        end
      end
    end
  end
end
