class Attachment < ApplicationRecord
  ROOT = Rails.root.join("storage/attachments")

  belongs_to :post

  validates :filename, format: /\A\w[\w.-]*\z/
  validates :content_type, :byte_size, presence: true

  def path = ROOT.join(File.basename(filename))
end
