class AttachmentsController < ApplicationController
  allow_guests

  def show
    attachment = Attachment.find(params[:id])
    send_file attachment.path, filename: attachment.filename, type: attachment.content_type
  end
end
