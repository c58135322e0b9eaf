# frozen_string_literal: true

module PacelineProbe
  # Keeps the app's databases and caches inside its box, also where it
  # names them by an absolute path.
  module Files
    BOX = SETTINGS["box"] #: String
    SHARED = SETTINGS.fetch("databases", []).select { |plan| plan["shared"] }
      .map { |plan| plan["settings"]["database"] } #: Array[String]

    # The place in the box that stands for a path.
    #
    #: (untyped) -> String
    def self.inside(path)
      real = resolve(File.expand_path(path.to_s))
      return real if real.start_with?("#{BOX}/") || SHARED.include?(real)

      File.join(BOX, "outside", real).tap { |place| make_folder(File.dirname(place)) }
    end

    # The same for a SQLite database, which is copied there on first use.
    #
    #: (untyped) -> untyped
    def self.database(name)
      path = name.to_s
      return name if path.empty? || path.match(/\A(file:)?:memory:|[?&]mode=memory/)

      scheme, file, query = path.match(%r{\A(file:(?://)?)([^?]*)(.*)})&.captures || ["", path, ""]
      place = inside(file)
      first_use = !File.exist?(place) && !File.exist?("#{place}.fetched")
      fetch(file.to_s, place) if first_use && File.file?(file.to_s)
      "#{scheme}#{place}#{query}"
    end

    # The mark keeps a copy that the app has dropped from coming back.
    #
    #: (String, String) -> void
    def self.fetch(source, place)
      File.open("#{place}.lock", "w") do |lock|
        lock.flock(File::LOCK_EX)
        next if File.exist?(place)
        unless SqliteCopy.call(source, "#{place}.part")
          raise Refused, "#{source} kept changing while it was copied. Stop what writes to it."
        end

        SqliteCopy::SUFFIXES.reverse_each do |suffix|
          partial = "#{place}.part#{suffix}"
          File.rename(partial, place + suffix) if File.exist?(partial)
        end
        File.write("#{place}.fetched", "")
      end
    end

    # Follows links as far as the path exists.
    #
    #: (String) -> String
    def self.resolve(path)
      return File.realpath(path) if File.exist?(path)

      File.join(resolve(File.dirname(path)), File.basename(path))
    end

    #: (String) -> void
    def self.make_folder(path)
      return if File.directory?(path)

      make_folder(File.dirname(path))
      Dir.mkdir(path)
    rescue Errno::EEXIST
      nil
    end

    Hooks.on("SQLite3::Database") do |database|
      Hooks.before(database, :initialize) do |arguments|
        arguments[0] = Files.database(arguments[0])
      end
    end

    Hooks.on("ActiveSupport::Cache::FileStore") do |store|
      Hooks.before(store, :initialize) { |arguments| arguments[0] = Files.inside(arguments[0]) }
    end
  end
end
