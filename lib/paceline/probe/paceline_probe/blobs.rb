# frozen_string_literal: true

module PacelineProbe
  # Gives an Active Storage disk outside the app a folder in the box. Each of its
  # blobs is copied there on first use, as the whole disk may be very large.
  module Blobs
    OUTSIDE = File.join(Files::BOX, "outside") #: String

    # The mark keeps a blob that the app has deleted from coming back.
    #
    #: (String) -> String
    def self.fetch(place)
      return place if !place.start_with?(OUTSIDE) || File.exist?(place)

      source = place.sub(OUTSIDE, "")
      mark = File.join(OUTSIDE, ".fetched", source)
      return place if !File.file?(source) || File.exist?(mark)

      [place, mark].each { |path| Files.make_folder(File.dirname(path)) }
      part = "#{mark}.#{Process.pid}.#{Thread.current.object_id}"
      IO.copy_stream(source, part)
      File.rename(part, place)
      File.write(mark, "")
      place
    end

    # Every use of a blob passes through this method.
    module Disk
      #: (String) -> String
      def path_for(key)
        Blobs.fetch(super) # steep:ignore
      end
    end

    Hooks.on("ActiveStorage::Service::DiskService") do |service|
      Hooks.before(service, :initialize) do |arguments|
        arguments[0][:root] = Files.inside(arguments[0][:root])
      end
      Hooks.patch(service, Disk)
    end
  end
end
