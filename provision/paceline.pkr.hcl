# An Amazon machine image for x86-64 that is ready to measure on. docs/machine.md has the commands.

packer {
  required_plugins {
    amazon = {
      source  = "github.com/hashicorp/amazon"
      version = ">= 1.2.0"
    }
  }
}

variable "checkout" {
  type        = string
  description = "Paceline as a tar file, from `git archive`"
}

variable "micromamba" {
  type        = string
  description = "The path of a micromamba for Linux on x86-64, which is copied into the image"
}

variable "rubies" {
  type    = string
  default = "3.3 3.4 4.0"
}

variable "region" {
  type    = string
  default = "us-east-1"
}

variable "instance_type" {
  type    = string
  default = "c6i.xlarge"
}

source "amazon-ebs" "debian" {
  ami_name      = "paceline-${formatdate("YYYYMMDD-hhmmss", timestamp())}"
  region        = var.region
  instance_type = var.instance_type
  ssh_username  = "admin"

  # The owner is the Debian project's account.
  source_ami_filter {
    owners      = ["136693071363"]
    most_recent = true
    filters = {
      name = "debian-12-amd64-*"
    }
  }

  launch_block_device_mappings {
    device_name           = "/dev/xvda"
    volume_size           = 30
    volume_type           = "gp3"
    delete_on_termination = true
  }
}

build {
  sources = ["source.amazon-ebs.debian"]

  provisioner "file" {
    source      = var.checkout
    destination = "/tmp/paceline.tar"
  }

  provisioner "file" {
    source      = var.micromamba
    destination = "/tmp/micromamba"
  }

  provisioner "shell" {
    environment_vars = ["RUBIES=${var.rubies}"]
    inline = [
      "cloud-init status --wait || true",
      "sudo install -m 755 /tmp/micromamba /usr/local/bin/micromamba",
      "sudo mkdir -p /usr/src/paceline",
      "sudo tar -xf /tmp/paceline.tar -C /usr/src/paceline",
      "sudo env RUBIES=\"$RUBIES\" /usr/src/paceline/provision/install",
      "paceline doctor",
    ]
  }
}
