// A message is its kind, the length of its body, and that body.
#include "moulage/ops/batch/channel.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace moulage::ops::batch {
namespace {

bool receive_all(int descriptor, void* into, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = recv(descriptor, static_cast<char*>(into) + done, size - done, 0);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += count;
  }
  return true;
}

}  // namespace

Channel::~Channel() { close(descriptor_); }

void Channel::send(Kind kind, const std::string& body) const {
  const size_t size = body.size();
  std::string bytes(1, static_cast<char>(kind));
  bytes.append(reinterpret_cast<const char*>(&size), sizeof size).append(body);
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t count = ::send(descriptor_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    if (count > 0) rest.remove_prefix(count);
  }
}

std::optional<Channel::Message> Channel::receive() const {
  Message message{Kind::Job};
  size_t size = 0;
  if (!receive_all(descriptor_, &message.kind, 1) ||
      !receive_all(descriptor_, &size, sizeof size)) {
    return std::nullopt;
  }
  message.body.resize(size);
  if (!receive_all(descriptor_, message.body.data(), size)) return std::nullopt;
  return message;
}

}  // namespace moulage::ops::batch
