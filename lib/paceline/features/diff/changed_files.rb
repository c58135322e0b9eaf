# frozen_string_literal: true

require "fileutils"

module Paceline
  module Diff
    # The code that differs between prepared variants.
    module ChangedFiles
      CODE = "{app,lib,config}/**/*.{rb,erb,haml,slim,jbuilder,builder}"

      # Paths from the app's folder.
      #
      #: (Array[Subjects::App]) -> Array[String]
      def self.among(apps)
        roots = apps.uniq { |app| app.box.origin }.map { |app| app.box.root }
        return [] if roots.size < 2

        paths = roots.flat_map { |root| Dir.glob(CODE, base: root) }.uniq
        paths.reject do |path|
          copies = roots.map { |root| File.join(root, path) }
          copies.all? { |copy| File.file?(copy) && FileUtils.compare_file(copies.fetch(0), copy) }
        end
      end
    end
  end
end
